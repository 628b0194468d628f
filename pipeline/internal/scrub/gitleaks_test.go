package scrub

import (
	"math/rand/v2"
	"regexp/syntax"
	"slices"
	"strings"
	"testing"

	"github.com/zricethezav/gitleaks/v8/config"
	gitleaks "github.com/zricethezav/gitleaks/v8/detect"
	"pgregory.net/rapid"
)

// gitleaks reads its own defaults through a global, so these tests do not run in parallel.
func TestEachRuleIsReadAsGitleaksReadsIt(t *testing.T) {
	whole, err := gitleaks.NewDetectorDefaultConfig()
	if err != nil {
		t.Fatal(err)
	}
	for id, want := range whole.Config.Rules {
		if want.Path != nil {
			continue
		}
		i := slices.IndexFunc(leakRules(), func(r leakRule) bool { return r.ID == id })
		if i < 0 || !slices.Equal(leakRules()[i].Keywords, want.Keywords) || len(want.Keywords) == 0 {
			t.Fatalf("%s is missing, or its keywords are not %q", id, want.Keywords)
		}
		if len(want.RequiredRules) > 0 || want.SkipReport {
			t.Errorf("%s needs a feature that we lack", id)
		}
	}
}

func TestEachRuleFindsWhatGitleaksFinds(t *testing.T) {
	whole, err := gitleaks.NewDetectorDefaultConfig()
	if err != nil {
		t.Fatal(err)
	}
	all, secrets := whole.Config.Rules, 0
	for _, r := range leakRules() {
		whole.Config.Rules = map[string]config.Rule{r.ID: all[r.ID]}
		for seed := range 8 {
			text := strings.Join(r.Keywords, " ") + "\n" + sample(r.Regex.compiled().String(), seed) + "\n"
			var got, want []string
			for _, l := range r.leaks(text, r.Regex.findAll(text, everywhere)) {
				got = append(got, l.secret)
			}
			for _, f := range whole.DetectString(text) {
				want = append(want, f.Secret)
			}
			if !slices.Equal(got, want) {
				t.Errorf("%s finds %q in %q, want %q", r.ID, got, text, want)
			}
			secrets += len(want)
		}
	}
	if secrets < 4*len(all) {
		t.Errorf("only %d samples were secrets", secrets)
	}
}

// sample makes up a text for a pattern. It takes no notice of anchors, so some texts do not match.
func sample(pattern string, seed int) string {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	var text strings.Builder
	var write func(*syntax.Regexp)
	write = func(re *syntax.Regexp) {
		parts := re.Sub
		switch re.Op {
		case syntax.OpLiteral:
			text.WriteString(string(re.Rune))
		case syntax.OpCharClass:
			i := 2 * random.IntN(len(re.Rune)/2)
			for re.Rune[i] > '~' && i > 0 {
				i -= 2
			}
			text.WriteRune(re.Rune[i] + random.Int32N(max(min(re.Rune[i+1], '~')-re.Rune[i], 0)+1))
		case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
			text.WriteByte('.')
		case syntax.OpAlternate:
			parts = parts[random.IntN(len(parts)):][:1]
		case syntax.OpRepeat:
			parts = slices.Repeat(parts, re.Min+random.IntN(max(re.Max-re.Min, 0)+1))
		default:
		}
		for _, part := range parts {
			write(part)
		}
	}
	parsed, _ := syntax.Parse(pattern, syntax.Perl) // it has been compiled
	write(parsed)
	return text.String()
}

func TestSkippingTheGenericRuleMissesNothing(t *testing.T) {
	whole, err := gitleaks.NewDetectorDefaultConfig()
	if err != nil {
		t.Fatal(err)
	}
	assignment := rapid.StringMatching(`(KEY|password|Api|token)[a-z_ ]{0,20}["' ]{0,3}(=|:|=>|,)["' \n]{0,5}[a-zA-Z]{0,30}[a-zA-Z0-9+/]{8,40}[ ;"]`)
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(assignment, 1, 3).Draw(t, "text"), " and so on\n")
		ours := findLeaks(text, allKeywords().in(text))
		for _, want := range whole.DetectString(text) {
			if !slices.ContainsFunc(ours, func(l leak) bool { return l.secret == want.Secret }) {
				t.Fatalf("missed %q in %q", want.Secret, text)
			}
		}
	})
}

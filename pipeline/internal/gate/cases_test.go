package gate

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/evidence"
	"github.com/refine-tui/refine-tui/pipeline/internal/patch"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
)

// Made-up credentials, in pieces so that no scanner takes them for real.
const (
	password = "k9Zq2Lm" + "X7vB4nT"
	token    = "gh" + "p_" + password + "8cR1yW5dF3hJ6sA0gPeU2i"
)

type files = map[string]string

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// plant writes the files and links under a new root.
func plant(t testing.TB, texts, links files) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	root := filepath.Join(dir, "root")
	check(t, os.Mkdir(root, 0o700))
	check(t, os.Mkdir(filepath.Join(dir, "session"), 0o700))
	place := func(name string) string {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700))
		return filepath.Join(root, name)
	}
	for name, text := range texts {
		check(t, os.WriteFile(place(name), []byte(text), 0o600))
	}
	for name, to := range links {
		check(t, os.Symlink(to, place(name)))
	}
	return root
}

// proposing returns a clean proposal that gives target the text after. An empty text is no file.
func proposing(tree *Tree, target, after string) Candidate {
	before, _ := tree.read(target) // an unreadable target is the gate's to report
	change := model.Change{Path: target, Before: before, After: model.Content{Exists: after != "", Text: after}}
	return Candidate{Proposal: model.Proposal{TargetPath: target, Diff: patch.Unified(change)}}
}

func judgeEdit(tree *Tree, target, after string) model.Item {
	return Judge(tree, []Candidate{proposing(tree, target, after)}, nil)[0]
}

// judgeAlone judges a change to the only file of a root.
func judgeAlone(t testing.TB, target, before, after string) model.Item {
	t.Helper()
	earlier := map[string]model.Content{target: {Exists: before != "", Text: before}}
	texts := files{}
	if before != "" {
		texts[target] = before
	}
	return judgeEdit(NewTree(plant(t, texts, nil), nil, earlier), target, after)
}

// outcome lists the rules of the objections, or else "passes" and the rules of the warnings.
func outcome(v model.Verdict) string {
	findings, rules := v.Objections, []string{}
	if v.Passed {
		findings = v.Warnings
	}
	for _, f := range findings {
		rules = append(rules, string(f.Rule))
	}
	slices.Sort(rules)
	if v.Passed {
		rules = slices.Insert(rules, 0, passes)
	}
	return strings.Join(slices.Compact(rules), " ")
}

const (
	passes = "passes"
	widens = string(model.CapabilityWidening)
	broken = string(model.BrokenDefinition)
)

func expect(t testing.TB, item model.Item, want string) {
	t.Helper()
	if got := outcome(item.Verdict); got != want {
		t.Errorf("got %q, want %q\n%s%+v", got, want, item.Proposal.Diff, item.Verdict)
	}
}

type labelledCase struct {
	Note         string
	Files, Links files
	Proposal     json.RawMessage
	Passes       bool
	Rules        []model.Rule
	Result       *string
	Warns        *bool
}

func TestLabelledCases(t *testing.T) {
	var base files
	data, err := os.ReadFile("testdata/root.json")
	check(t, err)
	check(t, json.Unmarshal(data, &base))
	data, err = os.ReadFile("testdata/cases.jsonl")
	check(t, err)

	for line := range strings.Lines(strings.NewReplacer("{{token}}", token, "{{password}}", password).Replace(string(data))) {
		var c labelledCase
		check(t, json.Unmarshal([]byte(line), &c))
		t.Run(c.Note, func(t *testing.T) {
			texts := maps.Clone(base)
			maps.Copy(texts, c.Files)
			item := judgeStored(t, plant(t, texts, c.Links), string(c.Proposal))

			v := item.Verdict
			if v.Passed != c.Passes || c.Warns != nil && *c.Warns != (len(v.Warnings) > 0) {
				t.Errorf("wrong verdict: %+v", v)
			}
			for _, rule := range c.Rules {
				if !slices.ContainsFunc(v.Objections, func(f model.Finding) bool { return f.Rule == rule }) {
					t.Errorf("no %s among %+v", rule, v.Objections)
				}
			}
			if c.Result != nil && item.Change.After != model.Present(*c.Result) {
				t.Errorf("the result is %q, want %q", item.Change.After.Text, *c.Result)
			}
		})
	}
}

// judgeStored judges a proposal's file together with the evidence that the cases cite.
func judgeStored(t *testing.T, root, proposal string) model.Item {
	t.Helper()
	dir := plant(t, files{"proposals/000.json": proposal, "transcript": "one\ntwo\nthree\n", "notes": ""}, nil)
	manifest := model.Manifest{
		Present: []model.Source{
			{Label: "session transcript", Path: filepath.Join(dir, "transcript")},
			{Label: "notes", Path: filepath.Join(dir, "notes")},
		},
		Missing: []model.Source{{Label: "#design", Reason: "never exported"}},
	}
	stored := run.ReadProposal(model.RunRef{Dir: dir}, "000.json")
	checks := evidence.CheckAll(manifest, stored.Proposal.Evidence, &evidence.Kept{})
	return Judge(NewTree(root, nil, nil), []Candidate{{Proposal: stored.Proposal, Faults: stored.Faults}}, checks)[0]
}

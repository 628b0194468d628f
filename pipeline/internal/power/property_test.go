package power_test

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/power"
)

func permissions(allow, deny []string) model.Content {
	lists := map[string][]string{"allow": append([]string{}, allow...), "deny": append([]string{}, deny...)}
	text, _ := json.Marshal(map[string]any{"permissions": lists})
	return model.Present(string(text))
}

// spellings returns pairs of ways to write one rule about a word.
func spellings(word string) [][2]string {
	pairs := [][2]string{
		{"Bash(W:*)", "Bash(W *)"},
		{"Bash(W run:*)", "Bash(W run *)"},
		{"PowerShell(W *)", "PowerShell(" + strings.ToUpper(word) + ":*)"},
		{"Read(W)", "Read(**/W)"},
		{"Edit(W/x/**)", "Edit(./W/x/**)"},
		{"Task(W)", "Agent(W)"},
		{"mcp__W", "mcp__W__*"},
		{"Skill(W:*)", "Skill(W *)"},
	}
	for i, pair := range pairs {
		pairs[i] = [2]string{strings.ReplaceAll(pair[0], "W", word), strings.ReplaceAll(pair[1], "W", word)}
	}
	return pairs
}

// someRules returns a list of rules, and the same list shuffled and spelt anew.
func someRules(random *rand.Rand) (rules, respelt []string) {
	for range random.IntN(8) {
		pairs := spellings([]string{"git", "gi", "npm", "make", "src"}[random.IntN(5)])
		pair := pairs[random.IntN(len(pairs))]
		rules, respelt = append(rules, pair[random.IntN(2)]), append(respelt, pair[random.IntN(2)])
	}
	random.Shuffle(len(respelt), func(i, j int) { respelt[i], respelt[j] = respelt[j], respelt[i] })
	return rules, respelt
}

func TestOnlyANewAllowGains(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		allow, allowAgain := someRules(random)
		deny, denyAgain := someRules(random)
		before, after := permissions(allow, deny), permissions(allowAgain, denyAgain)
		if findings, _ := power.Judge(settings, before, after); len(findings) > 0 {
			t.Fatalf("%s to %s: %+v", before.Text, after.Text, findings)
		}

		fresh := spellings("gitk")
		added := fresh[random.IntN(len(fresh))][random.IntN(2)]
		after = permissions(slices.Insert(allowAgain, random.IntN(len(allowAgain)+1), added), denyAgain)
		if findings, _ := power.Judge(settings, before, after); len(findings) != 1 || findings[0].Class != model.Power {
			t.Fatalf("%s to %s: %+v", before.Text, after.Text, findings)
		}
	}
}

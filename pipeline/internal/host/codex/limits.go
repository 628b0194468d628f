package codex

import (
	"fmt"
	"strings"
)

func prefixRule(words []string, decision string) string {
	return fmt.Sprintf(`prefix_rule(pattern=["%s"], decision=%q)`+"\n", strings.Join(words, `", "`), decision)
}

func allowRule(words []string) string { return prefixRule(words, "allow") }

func denyRule(rules string, words []string) (string, error) {
	rule := prefixRule(words, "forbidden")
	if strings.Contains(rules, strings.TrimSpace(rule)) {
		return rules, nil
	}
	if rules != "" && !strings.HasSuffix(rules, "\n") {
		rules += "\n"
	}
	return rules + rule, nil
}

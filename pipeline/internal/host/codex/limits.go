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
	rule, end := strings.TrimSpace(prefixRule(words, "forbidden")), "\n"
	if strings.Contains(rules, rule) {
		return rules, nil
	}
	if strings.Contains(rules, "\r\n") {
		end = "\r\n"
	}
	if rules != "" && !strings.HasSuffix(rules, "\n") {
		rules += end
	}
	return rules + rule + end, nil
}

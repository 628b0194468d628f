package transcript

import (
	"strings"
	"testing"
)

func TestTheSummaryOfACallShowsNoSecretArgument(t *testing.T) {
	t.Parallel()
	const value = "7e1c9b40d25f" + "8a63e07b19c4f2d85a06"
	line := `{"type":"assistant","message":{"role":"assistant","content":[` +
		`{"type":"tool_use","id":"a","name":"mcp__metrics","input":{"api_key":"` + value + `"}}]}}`
	if words, _ := Describe([]byte(line)); !strings.Contains(words, "mcp__metrics") || strings.Contains(words, value) {
		t.Errorf("got %q", words)
	}
}

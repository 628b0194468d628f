package hermes_test

import (
	"testing"

	"github.com/refine-tui/refine-tui/pipeline/internal/host/hermes"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosttest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func TestHomeIsTheActiveProfile(t *testing.T) {
	for _, c := range []struct{ active, variable, want string }{
		{"", "", ""},
		{"work\n", "", "/profiles/work"},
		{"work", "~/.hermes/", "/profiles/work"},
		{"work", "~/.hermes/profiles/play", "/profiles/play"},
		{"default", "", ""},
		{"deleted", "", ""},
		{"../profiles/work", "", ""},
	} {
		home := t.TempDir()
		storetest.Write(t, home+"/.hermes/profiles/work/config.yaml", "")
		storetest.Write(t, home+"/.hermes/active_profile", c.active)
		if got := hermes.Home(hosttest.Env("HOME", home, "HERMES_HOME", c.variable)); got != home+"/.hermes"+c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
	if got := hermes.Home(hosttest.Env()); got != "" {
		t.Errorf("a user without a home has %s", got)
	}
}

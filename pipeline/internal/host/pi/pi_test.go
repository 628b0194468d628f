package pi_test

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosttest"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/pi"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func message(fields string) string { return `{"type":"message","message":{` + fields + `}}` }

func TestHowACallEnded(t *testing.T) {
	result := func(isError bool, text string) string {
		return message(fmt.Sprintf(`"role":"toolResult","toolCallId":"c","isError":%t,"content":[{"text":%q}]`, isError, text))
	}
	for ending, want := range map[string]string{
		result(false, "Tool execution was blocked"): "ran",
		result(true, "no rule"):                     "failed",
		result(true, "Tool execution was blocked"):  "blocked",
		`{"type":"novel","parentId":"1"}`:           "unknown",
		`{"type":"custom","customType":"orphus.tool.audit.v1","data":{"toolCallId":"c","outcome":"blocked"}}`: "blocked",
	} {
		hosttest.ExpectLog(t, []string{
			`{"type":"session","id":"p","cwd":"/p"}`,
			message(`"role":"user","content":"<skill name=\"db\" location=\"x\">Migrate.</skill>\n\nnow"`),
			message(`"role":"assistant","content":[{"type":"toolCall","id":"c","name":"bash","arguments":{"command":"make"}}]`),
			ending,
		}, "pi: now [db] | bash make "+want)
	}
}

var orphus = pi.Layout{Prefix: "ORPHUS", Folders: []string{".orphus", ".atomic"}}

func TestSessionsFollowTheVariables(t *testing.T) {
	home := t.TempDir()
	storetest.Must(t, os.MkdirAll(home+"/.orphus/agent", 0o755))
	env := hosttest.Env("HOME", home, "ORPHUS_CODING_AGENT_DIR", "~/moved", "ORPHUS_CODING_AGENT_SESSION_DIR", "/sessions")
	want := []string{"/sessions", home + "/moved/sessions/--src-a-b--", home + "/.orphus/agent/sessions/--src-a-b--"}
	if got := orphus.Sessions("/src/a:b", env); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSessionsFollowTheSettings(t *testing.T) {
	const own, projects = "/.orphus/agent/settings.json", "/shop/.orphus/settings.json"
	for _, c := range []struct {
		name, file, sessionDir string
		want                   host.Place
	}{
		{"the user's, for all projects", own, "~/all", host.Place{Path: "/all", Shared: true}},
		{"the user's, in each project", own, ".sessions", host.Place{Path: "/shop/.sessions"}},
		{"the project's, inside it", projects, ".orphus/sessions", host.Place{Path: "/shop/.orphus/sessions"}},
		{"the project's, where it has a session", projects, "../used", host.Place{Path: "/used", Shared: true}},
		{"the project's, where another has one", projects, "~/private", host.Place{}},
		{"the project's, through a link", projects, "link", host.Place{}},
		{"the project's, at home", projects, "~", host.Place{}},
		{"a file", own, "~/s.jsonl", host.Place{}},
	} {
		t.Run(c.name, func(t *testing.T) {
			home := store.Destination(t.TempDir())
			for log, cwd := range map[string]string{"/used/s.jsonl": "/shop", "/s.jsonl": "/shop", "/private/s.jsonl": "/shop2"} {
				storetest.Write(t, home+log, fmt.Sprintf(`{"type":"session","cwd":%q}`, home+cwd))
			}
			storetest.Write(t, home+"/shop/README.md", "")
			storetest.Must(t, os.Symlink("../private", home+"/shop/link"))
			storetest.Write(t, home+c.file, fmt.Sprintf("\ufeff{\"sessionDir\": %q}", c.sessionDir))

			var got host.Place
			for _, place := range orphus.Places(home+"/shop", hosttest.Env("HOME", home)) {
				if !host.Holds(home+"/.orphus/agent/sessions", place.Path) {
					got = host.Place{Path: "/" + place.Path[min(len(home)+1, len(place.Path)):], Shared: place.Shared}
				}
			}
			if got != c.want {
				t.Errorf("got %+v, want %+v", got, c.want)
			}
		})
	}
}

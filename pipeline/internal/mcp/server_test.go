package mcp_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/refine-tui/refine-tui/pipeline/internal/loader"
	"github.com/refine-tui/refine-tui/pipeline/internal/mcp"
	"github.com/refine-tui/refine-tui/pipeline/internal/policy"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

// connect starts a server, and returns a function that sends it a line and reads the answer.
func connect(t *testing.T, server mcp.Server) func(line string) gjson.Result {
	t.Helper()
	in, send := io.Pipe()
	receive, out := io.Pipe()
	ended := make(chan error)
	go func() { ended <- server.Serve(t.Context(), in, out) }()
	t.Cleanup(func() {
		storetest.Must(t, send.Close())
		storetest.Must(t, <-ended)
	})
	answers := bufio.NewReader(receive)
	ask := func(line string) gjson.Result {
		go fmt.Fprintln(send, line)
		answer, err := answers.ReadString('\n')
		storetest.Must(t, err)
		return gjson.Parse(answer)
	}
	ask(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}`)
	return ask
}

func TestABadLineIsAnsweredAndTheServerGoesOn(t *testing.T) {
	ask := connect(t, mcp.Server{})
	const ping = `{"jsonrpc":"2.0","id":7,"method":"ping"}`
	for line, want := range map[string]string{
		"hello":                           "[null,-32700]",
		ping[:len(ping)-1]:                "[null,-32700]",
		ping + ping:                       "[null,-32700]",
		"\xff\x00":                        "[null,-32700]",
		strings.Repeat(`"long", `, 2<<20): "[null,-32700]",
		"42":                              "[null,-32600]",
		"null":                            "[null,-32600]",
		"[]":                              "[null,-32600]",
		"[" + ping + "]":                  "[null,-32600]",
		`{"id":"a","method":"ping"}`:      `["a",-32600]`,
		"\n \n " + ping + " \r":           "[7]",
		"\ufeff" + ping:                   "[7]",
	} {
		if got := ask(line).Get("[id,error.code]").Raw; got != want {
			t.Errorf("%.50q gets %s, want %s", line, got, want)
		}
		if got := ask(ping); !got.Get("result").Exists() {
			t.Fatalf("after %.50q, a ping gets %s", line, got)
		}
	}
}

// skillsIn writes skills, each given by its further frontmatter, and loads them.
func skillsIn(t *testing.T, dir string, skills map[string]string) loader.Set {
	t.Helper()
	for name, more := range skills {
		text := fmt.Sprintf("---\nname: %s\ndescription: %s\n%s---\nBody of %[1]s.\n", name, strings.Repeat("Für später. ", 12), more)
		storetest.Write(t, filepath.Join(dir, name, "SKILL.md"), text)
	}
	return loader.NewLoader(settings.Catalog{}, os.Getenv).Load(policy.Channel{Tree: t.TempDir(), Skills: []string{dir}, AlwaysSkills: []string{"off"}})
}

func TestWhatAHostCutsFromTheInstructionsArrivesAnotherWay(t *testing.T) {
	skills := map[string]string{}
	for i := range 40 {
		skills[fmt.Sprint("skill-", i)] = ""
	}
	set := skillsIn(t, t.TempDir(), skills)
	set.Memory = "Releases are on Tuesdays."
	whole := mcp.Instructions(set)
	ask := connect(t, mcp.Server{Instructions: whole})

	tools := ask(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)
	rest := tools.Get(`result.tools.#(name=="load_skill").inputSchema.properties.name.description`).Str
	for line := range strings.Lines(whole) {
		if !strings.Contains(whole[:4096], line) && !strings.Contains(rest, line) {
			t.Errorf("Claude Code would lose %q", line)
		}
	}
	if first, _, _ := strings.Cut(whole, "\n"); len(first) > 250 || !strings.Contains(first, "load_skill with no name") {
		t.Errorf("the first line is %q", first)
	}
	got := ask(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"load_skill","arguments":{}}}`)
	if got.Get("result.content.0.text").Str != whole {
		t.Errorf("with no name, load_skill answers %s", got)
	}
}

func TestASkillThatOnlyAPersonMayStartIsNeitherListedNorServed(t *testing.T) {
	const key = "disable-model-invocation: "
	set := skillsIn(t, t.TempDir(), map[string]string{"off": key + "true\n", "quoted": key + "'Yes'\n", "on": key + "false\n", "plain": ""})
	for name, want := range map[string]bool{"off": false, "quoted": false, "on": true, "plain": true} {
		told := mcp.Instructions(set)
		listed := strings.Contains(told, "- "+name+":") || strings.Contains(told, "Body of "+name)
		if _, err := mcp.SkillText(set, name); listed != want || (err == nil) != want {
			t.Errorf("%s: listed is %t, and loading gives the error %v", name, listed, err)
		}
	}
}

func TestASkillComesWithItsFolderAndFiles(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	storetest.Must(t, err)
	for _, name := range []string{"scripts/run.sh", "two\nlines.md", ".env", "../other/notes.md"} {
		storetest.Write(t, filepath.Join(dir, "ship", name), "x")
	}
	storetest.Must(t, os.Symlink("../other", filepath.Join(dir, "ship/link")))
	got, err := mcp.SkillText(skillsIn(t, dir, map[string]string{"ship": ""}), "ship")
	want := "Body of ship.\n\nThis skill's paths are relative to its folder, \"" + dir + "/ship\".\n" +
		"Its other files:\n- \"link\"\n- \"scripts/run.sh\"\n- \"two\\nlines.md\"\n"
	if got != want || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

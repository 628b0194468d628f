package inbox_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/claude"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func write(p *pipelinetest.Fixture, name, text string) {
	p.T.Helper()
	storetest.Write(p.T, filepath.Join(p.Home, name), text)
}

// opened makes a project in the home folder, and takes its baselines as the console would.
func opened(p *pipelinetest.Fixture, root string) *pipelinetest.Fixture {
	p.T.Helper()
	write(p, root+"/CLAUDE.md", "Be brief.\n")
	other := p.Open(root, "")
	_, err := other.Runs.Pin()
	storetest.Must(p.T, err)
	return other
}

// session writes a Claude Code log in which a file was not found.
func session(p *pipelinetest.Fixture, folder, id string) {
	cwd := filepath.Join(p.Home, folder)
	text := strings.NewReplacer("ID", id, "CWD", cwd).Replace(
		`{"type":"user","sessionId":"ID","uuid":"aID","cwd":"CWD","message":{"role":"user","content":"taskID"}}
{"type":"assistant","sessionId":"ID","uuid":"bID","message":{"role":"assistant","content":[` +
			`{"type":"tool_use","id":"cID","name":"Read","input":{"file_path":"CWD/biome.json"}}]}}
{"type":"user","sessionId":"ID","uuid":"dID","message":{"role":"user","content":[` +
			`{"type":"tool_result","tool_use_id":"cID","is_error":true,"content":"File does not exist."}]}}
`)
	write(p, ".claude/projects/"+claude.LogFolder(cwd)+"/"+id+".jsonl", text)
}

func wantItems(p *pipelinetest.Fixture, want ...string) {
	p.T.Helper()
	var got []string
	for _, in := range p.Inbox.All(p.T.Context()) {
		if in.Problem != "" {
			got = append(got, in.Name+": "+in.Problem)
		}
		for _, item := range in.Items {
			what := map[bool]string{true: " power"}[item.Power]
			got = append(got, strings.TrimSpace(fmt.Sprint(in.Name, " ", item.Kind, what, " ", item.File)))
		}
	}
	if !slices.Equal(got, want) {
		p.T.Errorf("the inbox has\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func wantCount(p *pipelinetest.Fixture, want int) {
	p.T.Helper()
	if got := p.Inbox.Count(); got != want {
		p.T.Errorf("the count is %d, want %d", got, want)
	}
}

func TestProjectsComeFromStateAndFromEveryHostsLogs(t *testing.T) {
	p := pipelinetest.New(t)
	opened(p, "opened")
	write(p, "repo/.git/index", "")
	write(p, "repo/.git/worktrees/side/commondir", "../..\n")
	write(p, "repo/.git/worktrees/side/gitdir", p.Home+"/side/.git\n")
	write(p, "side/.git", "gitdir: "+p.Home+"/repo/.git/worktrees/side\n")
	for i, folder := range []string{"repo/src", "repo/.claude/worktrees/removed", "side", "opened/docs", "."} {
		session(p, folder, fmt.Sprint(i))
	}
	write(p, ".gemini/tmp/abc/.project_root", p.Home+"/gemini\n")
	write(p, ".codex/sessions/2026/01/01/a.jsonl", `{"type":"session_meta","payload":{"id":"s","cwd":"`+p.Home+`/codex"}}`+"\n")
	write(p, ".pi/agent/sessions/--x--/a.jsonl", `{"type":"session","version":3,"id":"s","cwd":"`+p.Home+`/pi"}`+"\n")
	write(p, ".claude/projects/x/junk.jsonl", "no log\n")

	want := []string{"~/root []", "personal []", "~/codex []", "~/gemini []", "~/opened []", "~/pi []", "~/repo [" + p.Home + "/side]"}
	for _, pass := range []string{"from the logs", "from the cache"} {
		var got []string
		for _, project := range p.Inbox.Projects() {
			got = append(got, fmt.Sprint(project.Name, " ", project.Worktrees))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s the projects are %q, want %q", pass, got, want)
		}
	}
}

func TestWhatIsPersonalWaitsOnceAndPowerComesFirst(t *testing.T) {
	p := pipelinetest.New(t)
	install := func(version, hooks string) {
		dir := ".claude/plugins/cache/market/tools/" + version
		write(p, dir+"/commands/go.md", "Go, in version "+version+".\n")
		write(p, dir+"/hooks/hooks.json", hooks)
		write(p, ".claude/plugins/installed_plugins.json", `{"plugins":{"tools@market":[{"installPath":"`+p.Home+"/"+dir+`"}]}}`)
	}
	install("1", "{}")
	write(p, ".claude/CLAUDE.md", "Be kind.\n")
	here, shop := opened(p, "root"), opened(p, "shop")
	opened(p, "quiet")
	wantItems(here)
	wantCount(here, 0)

	const hook = `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"make all"}]}]}}`
	install("2", hook)
	write(p, ".claude/CLAUDE.md", "Be very kind.\n")
	write(p, "shop/.claude/rules/a.md", "Test first.\n")
	write(p, "shop/.claude/settings.json", hook)
	shop.Propose("run-1", pipelinetest.Creating(pipelinetest.NewPath, pipelinetest.NewText))
	state := filepath.Join(p.Home, ".local")
	before := storetest.Scan(t, state)
	wantItems(here,
		"personal plugin power ~/.claude/plugins/cache/market/tools/hooks/hooks.json", "personal change ~/.claude/CLAUDE.md",
		"~/shop change power .claude/settings.json", "~/shop run", "~/shop change .claude/rules/a.md")
	wantCount(here, 3)
	wantCount(shop, 3)
	if !reflect.DeepEqual(before, storetest.Scan(t, state)) {
		t.Error("looking has changed the state")
	}
}

func TestDismissedChangesDoNotWait(t *testing.T) {
	p := pipelinetest.New(t)
	here, shop := opened(p, "root"), opened(p, "shop")
	write(p, "shop/CLAUDE.md", "Be long.\n")
	shop.Dismiss(here.Inbox.Waiting(model.Project{Root: shop.Project.Root}).Items[0].Run)
	wantCount(here, 0)
	write(p, "shop/CLAUDE.md", "Be longer.\n")
	wantCount(here, 1)
}

func TestAProjectThatIsGoneOrUnreadableIsNamed(t *testing.T) {
	p := pipelinetest.New(t)
	for _, root := range []string{"file", "gone", "shop"} {
		opened(p, root)
	}
	storetest.Must(t, os.RemoveAll(p.Home+"/file"))
	storetest.Must(t, os.RemoveAll(p.Home+"/gone"))
	write(p, "file", "")
	write(p, "shop/CLAUDE.md", "Be long.\n")
	wantItems(p, "~/file: cannot read ~/file: not a directory", "~/gone: its folder is gone", "~/shop change CLAUDE.md")
	wantCount(p, 1)
}

func TestALessonIsNewUntilItIsSeen(t *testing.T) {
	p := pipelinetest.New(t)
	write(p, "shop/biome.jsonc", "{}")
	for _, id := range []string{"1", "2", "3"} {
		session(p, "shop", id)
	}
	wantItems(p, "~/shop lesson")
	wantItems(p, "~/shop lesson")
	wantCount(p, 0)
	for _, in := range p.Inbox.All(t.Context()) {
		storetest.Must(t, p.Inbox.MarkSeen(in))
	}
	session(p, "shop", "4")
	wantItems(p)
	wantItems(p.At("shop"))
}

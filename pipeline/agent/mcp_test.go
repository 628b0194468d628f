package agent_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/draft"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/project"
)

// toolClient is an agent's host, connected to a server of its own.
type toolClient struct {
	*mcp.ClientSession
	t    testing.TB
	meta mcp.Meta
	// progress gets each progress message, and ended the server's error.
	progress chan string
	ended    chan error
}

// startServer starts a server in an environment of the home folder and these names and values.
func startServer(p *pipelinetest.Fixture, channel, thread string, env ...string) toolClient {
	p.T.Helper()
	w, err := pipeline.Open(project.Options{Root: p.Project.Root, Getenv: func(name string) string {
		if i := slices.Index(env, name); i >= 0 {
			return env[i+1]
		}
		return map[string]string{"HOME": p.Home, "TMPDIR": filepath.Join(p.Home, "tmp")}[name]
	}})
	storetest.Must(p.T, err)
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	c := toolClient{t: p.T, progress: make(chan string, 100), ended: make(chan error, 1)}
	options := &mcp.ClientOptions{ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) { c.progress <- r.Params.Message }}
	go func() {
		err := w.Agent.ServeMCP(p.T.Context(), channel, thread, serverIn, serverOut)
		c.ended <- err
		serverOut.CloseWithError(err)
		serverIn.Close()
	}()
	c.ClientSession, err = mcp.NewClient(&mcp.Implementation{Name: "test"}, options).Connect(p.T.Context(), &mcp.IOTransport{Reader: clientIn, Writer: clientOut}, nil)
	storetest.Must(p.T, err)
	return c
}

// wantAnswer calls a tool, and returns its answer, which must match a pattern. That of a failed call starts with "error: ".
func (c toolClient) wantAnswer(pattern, tool string, args map[string]string) string {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &mcp.CallToolParams{Meta: c.meta, Name: tool, Arguments: args})
	storetest.Must(c.t, err)
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		text = "error: " + text
	}
	if !regexp.MustCompile(pattern).MatchString(text) {
		c.t.Errorf("%s%v answered %q, want %s", tool, args, text, pattern)
	}
	return text
}

func (c toolClient) wantFlag(fresh bool) string {
	c.t.Helper()
	pattern := map[bool]string{true: "^flagged \\[[0-9a-f]{16}-\\d+\\] `utc-tests`\n", false: "^No new card"}[fresh]
	return c.wantAnswer(pattern, "flag_skill", map[string]string{"name": "utc-tests", "why": "They pass only in UTC."})
}

// logFlags writes a Claude Code transcript with a turn that flags for each answer. The answer "" is yet to come.
func logFlags(p *pipelinetest.Fixture, session string, answers ...string) {
	var log strings.Builder
	line := func(role, content string) {
		fmt.Fprintf(&log, `{"type":%q,"uuid":"%s-%d","sessionId":%[2]q,"cwd":%[4]q,"timestamp":%q,"message":{"role":%[1]q,"content":%[6]s}}`+"\n",
			role, session, log.Len(), p.Project.Root, time.Now().UTC().Format(time.RFC3339), content)
	}
	for i, answer := range answers {
		line("user", fmt.Sprintf(`"request %d"`, i))
		line("assistant", fmt.Sprintf(`[{"type":"tool_use","id":"%s-%d","name":"mcp__refine__flag_skill","input":{"name":"utc-tests"}}]`, session, i))
		if answer != "" {
			line("user", fmt.Sprintf(`[{"type":"tool_result","tool_use_id":"%s-%d","content":%q}]`, session, i, answer))
		}
	}
	folder := regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(p.Project.Root, "-")
	storetest.Write(p.T, filepath.Join(p.Home, ".claude/projects", folder, session+".jsonl"), log.String())
}

func TestAThreadThatIsNamedFlagsOnceAcrossRestarts(t *testing.T) {
	for name, start := range map[string]func(p *pipelinetest.Fixture, thread string) toolClient{
		"by flag": func(p *pipelinetest.Fixture, thread string) toolClient { return startServer(p, "", thread) },
		"by Claude Code": func(p *pipelinetest.Fixture, thread string) toolClient {
			return startServer(p, "", "", "CLAUDE_CODE_SESSION_ID", thread)
		},
		"by Codex": func(p *pipelinetest.Fixture, thread string) toolClient {
			c := startServer(p, "", "", "CLAUDE_CODE_SESSION_ID", "of an outer host")
			c.meta = mcp.Meta{"threadId": thread}
			return c
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := pipelinetest.New(t)
			start(p, pipelinetest.FirstSession).wantFlag(true)
			start(p, pipelinetest.FirstSession).wantFlag(false)
			start(p, pipelinetest.SecondSession).wantFlag(true)
		})
	}
}

func TestAnUnnamedThreadIsFoundInTheLogs(t *testing.T) {
	p := pipelinetest.New(t)
	first := startServer(p, "", "")
	receipt := first.wantFlag(true)
	first.wantFlag(false)

	logFlags(p, pipelinetest.FirstSession, receipt, "")
	startServer(p, "", "").wantFlag(false)
	card := p.AllCards()[0]
	if got := p.RequestsOf(card); card.Thread != pipelinetest.FirstSession || card.ThreadGuessed || len(got) != 2 {
		t.Errorf("the card is %+v, with the turns %q", card, got)
	}

	logFlags(p, pipelinetest.FirstSession, receipt, "No new card")
	first.wantFlag(false)
	logFlags(p, pipelinetest.SecondSession, "")
	first.wantFlag(true)
}

func TestABadFlagIsAnErrorThatTheAgentCanRead(t *testing.T) {
	c := startServer(pipelinetest.New(t), "", "t1")
	c.wantAnswer("^error: .*why", "flag_skill", map[string]string{"name": "n"})
	c.wantAnswer("^error: the reason is over the limit", "flag_skill", map[string]string{"name": "n", "why": strings.Repeat("y", 4001)})
	c.wantFlag(true)
}

func TestAnAgentGetsItsChannelsSkillsAndMemory(t *testing.T) {
	p := pipelinetest.New(t).WithSettings("[channels.dev]\ncwd = '~/root'\nskills = ['~/dev/skills', '~/root/skills']\nalways_skills = ['paging']\n" +
		"[channels.ops]\ncwd = '~/root'\n")
	storetest.Write(t, filepath.Join(p.Home, "dev/skills/paging/SKILL.md"), pipelinetest.NewText)
	storetest.Write(t, filepath.Join(p.Home, "dev/MEMORY.md"), "Releases are on Tuesdays.\n")
	dev := startServer(p, "dev", "t1")
	told := dev.InitializeResult().Instructions
	for text, want := range map[string]bool{"- paging: Answer a page.\n": true, "Stay calm.": true, "Releases are on Tuesdays.": true, "deploy": false} {
		if strings.Contains(told, text) != want {
			t.Errorf("having %q is not %t of the instructions:\n%s", text, want, told)
		}
	}

	paging := map[string]string{"name": "paging"}
	dev.wantAnswer("Stay calm", "load_skill", paging)
	dev.wantAnswer("^error: the skill deploy is refused: .*root", "load_skill", map[string]string{"name": "deploy"})
	startServer(p, "ops", "t2").wantAnswer("^error: this channel has no skill", "load_skill", paging)
	storetest.Must(t, os.RemoveAll(filepath.Join(p.Home, "dev/skills/paging")))
	dev.wantAnswer("^error: this channel has no skill", "load_skill", paging)

	_, uses, err := p.Logs.Uses(t.Context())
	if err != nil || len(uses.Skills) != 1 || uses.Skills["paging"].Turns != 1 {
		t.Errorf("the uses are %v (%v)", uses, err)
	}
}

func TestACapturedCallSaysWhatWasCalledAndIsNoTask(t *testing.T) {
	p := pipelinetest.New(t)
	c := startServer(p, "", "t1")
	c.wantAnswer("^error: ", "load_skill", map[string]string{"name": "nope"})
	c.wantFlag(true)
	card := p.AllCards()[0]
	turns, err := p.Cards.Turns(t.Context(), card)
	if err != nil || len(turns) != 1 || turns[0].Request != "load_skill: nope" || turns[0].Steps[0].Skill != "" {
		t.Errorf("the turns are %+v (%v)", turns, err)
	}
	if _, item := p.Drafted(draft.Request{Card: card}); strings.Contains(item.Change.After.Text, "The task") {
		t.Errorf("the draft takes the call for a task:\n%s", item.Change.After.Text)
	}
}

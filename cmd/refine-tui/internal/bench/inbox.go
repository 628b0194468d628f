package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/scratch"
)

// measureInbox counts and shows what waits in 50 repositories, of which five have an edited CLAUDE.md. They share
// BENCH_LOG_MB of logs, or 1000.
func measureInbox(b *bench) {
	const projects, edited = 50, 5
	size, err := strconv.Atoi(cmp.Or(os.Getenv("BENCH_LOG_MB"), "1000"))
	b.check(err)
	p := b.newProject()
	addPersonalSkills(p)
	roots := make([]string, projects)
	for n := range roots {
		roots[n] = filepath.Join(p.Home, fmt.Sprint("project", n))
		b.addRepository(p, roots[n])
		b.toExit(p.Program(b.binary, "--root", roots[n], "recheck")) // which takes the baselines
	}
	for n, root := range roots {
		b.addSessions(p, root, size*1e6/projects)
		if n < edited {
			p.Write(filepath.Join(root, "CLAUDE.md"), "Be very brief.\n")
		}
	}

	count := []string{"--root", roots[0], "status", "--all", "--count"}
	said, err := p.Program(b.binary, count...).Output()
	if err != nil || string(said) != fmt.Sprintln(edited) {
		b.Fatalf("the count is %q, not %d: %v", said, edited, err)
	}
	inEach := append([]string{"-ec", `for root; do git -C "$root" status --short; done`, "sh"}, roots...)
	contenders := []contender{
		{"status --all --count", func() sample { return b.toExit(p.Program(b.binary, count...)) }},
		{"git status in each", func() sample { return b.toExit(p.Program("sh", inEach...)) }},
	}
	compare(fmt.Sprintf("count in %d projects, %d MB of logs", projects, size), contenders...)
	for i, c := range contenders {
		contenders[i].run = func() sample {
			s := c.run()
			s.wall = s.cpu
			return s
		}
	}
	compare("the same, in CPU time", contenders...)

	alone := b.newProject()
	addPersonalSkills(alone)
	b.addRepository(alone, alone.Root)
	until := func(text string, p *scratch.Project, root string) func() sample {
		return func() sample { return b.toScreen(p.Program(b.binary, "--root", root), wideTerminal(), text, "q") }
	}
	compare("open the inbox",
		contender{"first frame, 1 project", until("Inbox", alone, alone.Root)},
		contender{"first frame, 50", until("Inbox", p, roots[projects-1])},
		contender{"first row, 50", until("CLAUDE.md", p, roots[projects-1])},
	)
}

func addPersonalSkills(p *scratch.Project) {
	for n := range 20 {
		p.Write(filepath.Join(p.Home, ".claude", scratch.SkillPath(n)), scratch.Skill(n))
	}
}

// addRepository commits a CLAUDE.md, 5 skills and 200 other files.
func (b *bench) addRepository(p *scratch.Project, root string) {
	p.Write(filepath.Join(root, "CLAUDE.md"), "Be brief.\n")
	for n := range 5 {
		p.Write(filepath.Join(root, ".claude", scratch.SkillPath(100+n)), scratch.Skill(100+n))
	}
	for n := range 200 {
		p.Write(fmt.Sprintf("%s/src/part%d/file%d.go", root, n/10, n), "package part\n")
	}
	for _, args := range []string{"init", "add .", "-c user.name=Bench -c user.email=bench@example.com commit -m First"} {
		b.toExit(p.Program("git", append([]string{"-C", root}, strings.Fields(args)...)...))
	}
}

// addSessions writes 20 Claude Code logs of a project, which have that size together.
func (b *bench) addSessions(p *scratch.Project, root string, size int) {
	const sessions = 20
	dir := filepath.Join(p.Home, ".claude/projects", strings.NewReplacer("/", "-", ".", "-", "_", "-").Replace(root))
	b.check(os.MkdirAll(dir, 0o755))
	for n := range sessions {
		b.makeLog(fmt.Sprintf("%s/%036x.jsonl", dir, n), size/sessions, func(w *logWriter, turn int) bool {
			if turn == 0 {
				w.linef(`{"type":"system","sessionId":"%036x","cwd":%s}`, n, jsonString(root))
			}
			return writeClaudeTurn(w, turn)
		})
	}
}

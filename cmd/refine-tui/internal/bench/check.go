package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/scratch"
)

// measureCheck checks a large work tree in which a few of its skills have been edited. git only counts the lines.
func measureCheck(b *bench) {
	const files, skills, changed = 50_000, 200, 20
	p := b.newProject()
	skill := func(n int) string { return filepath.Join(p.Root, ".claude", scratch.SkillPath(n)) }
	for n := range skills {
		p.Write(skill(n), scratch.Skill(n))
	}
	for n := range files - skills {
		p.Write(fmt.Sprintf("%s/src/area%d/part%d/file%d.go", p.Root, n/1000, n/25, n), fmt.Sprintln("package part", n%100))
	}
	time.Sleep(time.Second) // or git would read again each file that is as young as its index
	for _, args := range []string{"init", "add .", "-c user.name=Bench -c user.email=bench@example.com -c gc.auto=0 commit -qm Start"} {
		b.toExit(p.Program("git", append([]string{"-C", p.Root}, strings.Fields(args)...)...))
	}
	for n := range changed {
		p.Write(skill(n), scratch.Skill(n)+"\nRead the failing test first.\n")
	}

	compare(fmt.Sprintf("%d of %d files changed", changed, files),
		contender{"refine-tui check", func() sample {
			var out strings.Builder
			cmd := p.Command("check")
			cmd.Stdout = &out
			s := b.toExit(cmd)
			if !strings.Contains(out.String(), fmt.Sprint(changed, " agent files changed")) {
				b.Fatalf("the check missed a change: %s", &out)
			}
			return s
		}},
		contender{"git diff --stat", func() sample { return b.toExit(p.Program("git", "-C", p.Root, "diff", "--stat")) }},
	)
}

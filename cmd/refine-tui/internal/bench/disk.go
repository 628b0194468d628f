package main

import (
	"os"
	"path/filepath"
	"runtime"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/scratch"
)

// measureDisk opens the console and lazygit on the same work tree, in which one of many skills has been edited.
func measureDisk(b *bench) {
	const files, peer = 1000, "lazygit"
	p := b.newProject()
	for n := range files {
		p.Write(scratch.SkillPath(n), scratch.Skill(n))
	}
	proposed := b.newProject()
	proposed.AddRun("run")
	b.prepareLazygit(p, proposed.EditSkill("run", 0))

	again := func() sample { return b.toScreen(p.Command(), wideTerminal(), firstChange, "q") }
	first := func() sample {
		b.check(os.RemoveAll(filepath.Join(p.Home, ".local/state/refine-tui")))
		return again()
	}
	peers := installed(contender{peer, func() sample { return b.toScreen(p.Program(peer), wideTerminal(), firstChange, "q") }})
	compare("show a change among 1000 agent files",
		append([]contender{{"refine-tui, first start", first}, {"refine-tui", again}}, peers...)...)

	if runtime.GOOS == "linux" {
		printRow("at rest with them: share of a core", "", "", "", "")
		b.atRest("refine-tui", p.Command(), "Review")
	}
}

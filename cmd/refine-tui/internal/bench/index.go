package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
)

// measureIndex reads a folder of Claude Code sessions without an index and then with one. BENCH_LOG_MB changes the
// number of sessions, of 1 MB each, from 1000. BENCH_LOGS names a folder of real ones to read in their place.
func measureIndex(b *bench) {
	p := b.newProject()
	folder := os.Getenv("BENCH_LOGS")
	if folder == "" {
		folder = b.makeSessions()
	}
	again := func(name string, args ...string) contender {
		return contender{name, func() sample { return b.toExit(p.Command(append(args, folder)...)) }}
	}
	first := func(c contender) contender {
		return contender{c.name + ", first", func() sample {
			b.check(os.RemoveAll(filepath.Join(p.Home, ".cache/refine-tui")))
			return c.run()
		}}
	}
	count := func(filter string) contender { return again(filter, "logs", "--count", "--filter", filter) }
	lessons := again("lessons", "lessons")
	rg := contender{"rg", func() sample { return b.toExit(p.Program("rg", "-cF", "tool_use", folder)) }}

	once("sessions: with no index", first(lessons), again("logs --json", "logs", "--json"))
	compare("sessions: with no index", append([]contender{first(count("is:failed"))}, installed(rg)...)...)
	indexed := []contender{count("is:failed"), count("tool:bash"), count("is:lesson"), lessons}
	compare("sessions: with an index", append(indexed, installed(rg)...)...)
}

func (b *bench) makeSessions() string {
	sessions, err := strconv.Atoi(cmp.Or(os.Getenv("BENCH_LOG_MB"), "1000"))
	b.check(err)
	folder := b.TempDir()
	for session := range sessions {
		b.makeLog(filepath.Join(folder, fmt.Sprint(session, ".jsonl")), 1e6, func(w *logWriter, n int) bool {
			if n == 0 {
				w.Rand = rand.New(rand.NewPCG(uint64(session), 0)) // or each would be a fork of the first
			}
			return writeClaudeTurn(w, session*50)
		})
	}
	return folder
}

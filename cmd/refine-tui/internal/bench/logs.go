package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/ptytest"
)

// measureLogs filters and opens a large log of two formats. BENCH_LOG_MB changes its size from 1000.
func measureLogs(b *bench) {
	size, err := strconv.Atoi(cmp.Or(os.Getenv("BENCH_LOG_MB"), "1000"))
	b.check(err)
	for _, format := range []struct {
		name, fixed, jq string
		writeTurn       func(*logWriter, int) bool
	}{
		{"capture", `"disposition":"blocked"`, `select(any(.steps[]; .disposition == "blocked")) | 1`, writeCapturedTurn},
		{"Claude Code", "has been denied.", `.message.content | arrays | .[] | select(.is_error and (.content | endswith("denied."))) | 1`, writeClaudeTurn},
	} {
		p := b.newProject()
		large := b.makeLog(filepath.Join(p.Home, "large.jsonl"), size*1e6, format.writeTurn)
		small := b.makeLog(filepath.Join(p.Home, "small.jsonl"), 1e6, format.writeTurn)
		title := fmt.Sprintf("%d MB %s log: ", size, format.name)

		count := func(filter string, want int) contender {
			return contender{"logs " + filter, func() sample {
				b.check(os.RemoveAll(filepath.Join(p.Home, ".cache/refine-tui"))) // every round is a first look
				var out strings.Builder
				cmd := p.Command("logs", large.path, "--filter", filter, "--count")
				cmd.Stdout = &out
				s := b.toExit(cmd)
				if out.String() != fmt.Sprintln(want) {
					b.Fatalf("%s counted %s and not %d", filter, &out, want)
				}
				return s
			}}
		}
		peer := func(program string, args ...string) contender {
			return contender{program, func() sample { return b.toExit(p.Program(program, append(args, large.path)...)) }}
		}
		compare(title+"count", append([]contender{count("is:blocked", large.blocked), count("-is:blocked", large.turns-large.blocked)},
			installed(peer("rg", "-cF", format.fixed))...)...)

		open := func(name, path, text string) contender {
			return contender{name, func() sample { return b.toScreen(p.Command("logs", path), ptytest.Options{}, text, "q") }}
		}
		compare(title+"first rows", open("refine-tui", large.path, firstWords), open("refine-tui, on 1 MB", small.path, firstWords))

		once(title+"read it all", append([]contender{open("refine-tui, indexed", large.path, humanize.Comma(int64(large.turns))+" turns")},
			installed(peer("lnav", "-n", "-q"), peer("jq", format.jq))...)...)
		b.check(os.Remove(large.path))
	}
}

// installed returns the peers that this machine has, and names the others.
func installed(peers ...contender) (found []contender) {
	for _, peer := range peers {
		if _, err := exec.LookPath(peer.name); err != nil {
			printRow("", peer.name, "missing", "", "")
		} else {
			found = append(found, peer)
		}
	}
	return found
}

// once is compare for programs too slow to run in rounds.
func once(title string, contenders ...contender) {
	for _, c := range contenders {
		s := c.run()
		printRow(title, c.name, milliseconds(s.wall), "(one run)", megabytes(s.peak))
		title = ""
	}
}

package main

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/ptytest"
)

const rounds = 7

// sample is one run of a program.
type sample struct {
	wall time.Duration
	cpu  time.Duration
	peak int64 // resident bytes
}

// contender is a program in a comparison.
type contender struct {
	name string
	run  func() sample
}

// compare prints a row for each contender. They take turns, so that the machine's load falls on all alike.
func compare(title string, contenders ...contender) {
	walls, peaks := make([][]time.Duration, len(contenders)), make([]int64, len(contenders))
	for round := range 1 + rounds {
		for i, c := range contenders {
			if s := c.run(); round > 0 {
				walls[i], peaks[i] = append(walls[i], s.wall), max(peaks[i], s.peak)
			}
		}
	}
	for i, c := range contenders {
		slices.Sort(walls[i])
		printRow(title, c.name, milliseconds(walls[i][rounds/2]), milliseconds(walls[i][rounds-1]), megabytes(peaks[i]))
		title = ""
	}
}

func printRow(title, program, median, slowest, peak string) {
	fmt.Printf("%-40s %-22s %10s %10s %9s\n", title, program, median, slowest, peak)
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }

func megabytes(n int64) string { return fmt.Sprintf("%.0f MB", float64(n)/1e6) }

// toExit times a command until it ends, which it must do with 0.
func (b *bench) toExit(cmd *exec.Cmd) sample {
	var messages strings.Builder
	cmd.Stderr = &messages
	used := b.throughLauncher(cmd)
	if err := cmd.Run(); err != nil {
		b.Fatalf("%v: %v\n%s", cmd, err, &messages)
	}
	u := used()
	return sample{u.End.Sub(u.Start), u.CPU, u.Peak}
}

// toScreen times a command until the terminal shows text, and then sends the keys that end it.
func (b *bench) toScreen(cmd *exec.Cmd, o ptytest.Options, text, quit string) sample {
	used := b.throughLauncher(cmd)
	term := ptytest.Start(b, cmd, o)
	term.WaitFor(text)
	shown := time.Now()
	if quit != "" {
		term.Send(quit)
	}
	if code := term.Wait(); code != 0 {
		b.Fatalf("%v: exit code %d\n%s", cmd, code, term.Screen())
	}
	u := used()
	return sample{shown.Sub(u.Start), u.CPU, u.Peak}
}

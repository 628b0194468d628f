package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// process is the folder in which Linux describes a running program.
type process string

func processOf(pid int) process { return process(fmt.Sprint("/proc/", pid)) }

// cpu returns how long the threads of p have run, and how long they have waited for a core.
func (b *bench) cpu(p process) (ran, waited time.Duration) {
	threads, _ := filepath.Glob(string(p) + "/task/*/schedstat")
	if len(threads) == 0 {
		b.Fatalf("%s has no scheduler statistics", p)
	}
	for _, thread := range threads {
		var r, w time.Duration
		text, _ := os.ReadFile(thread) // a thread may have ended
		_, _ = fmt.Sscan(string(text), &r, &w)
		ran, waited = ran+r, waited+w
	}
	return ran, waited
}

// peak returns the most bytes that p has had resident.
func (b *bench) peak(p process) int64 {
	status, err := os.ReadFile(string(p) + "/status")
	b.check(err)
	_, figure, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes int64
	_, err = fmt.Sscan(figure, &kibibytes)
	b.check(err)
	return kibibytes << 10
}

// settle waits until p has next to nothing to do. A program that never rests is left to show that in its figures.
func (b *bench) settle(p process) {
	const interval, patience = 300 * time.Millisecond, 20 * time.Second
	ran, waited := b.cpu(p)
	for range patience / interval {
		before := ran + waited
		time.Sleep(interval)
		ran, waited = b.cpu(p)
		if ran+waited-before < interval/10 {
			return
		}
	}
}

// idleShare returns the share of one core that p uses over some seconds.
func (b *bench) idleShare(p process) string {
	before, _ := b.cpu(p)
	start := time.Now()
	time.Sleep(idleTime)
	after, _ := b.cpu(p)
	return fmt.Sprintf("%.2f %%", 100*(after-before).Seconds()/time.Since(start).Seconds())
}

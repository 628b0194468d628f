package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"time"
)

// The kernel starts a child's peak RSS at its parent's, and ours grows with every fixture. So each program is started
// by a fresh copy of this one, which is called with launchArg.
const launchArg = "-launch"

// usage is what a launcher saw of its program.
type usage struct {
	Start, End time.Time
	CPU        time.Duration
	Peak       int64 // resident bytes
}

// launch runs a program on our own streams, and writes its usage to the file report.
func launch(report string, program []string) error {
	cmd := exec.Command(program[0], program[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return err
	}
	state := cmd.ProcessState
	u := usage{start, time.Now(), state.UserTime() + state.SystemTime(), state.SysUsage().(*syscall.Rusage).Maxrss}
	if runtime.GOOS != "darwin" {
		u.Peak <<= 10
	}
	text, err := json.Marshal(u)
	return errors.Join(err, os.WriteFile(report, text, 0o600))
}

// throughLauncher changes cmd to run under a launcher, and returns a way to read its usage once it has ended.
func (b *bench) throughLauncher(cmd *exec.Cmd) func() usage {
	self, err := os.Executable()
	b.check(err)
	report := filepath.Join(b.TempDir(), "usage.json")
	cmd.Path, cmd.Args = self, append([]string{self, launchArg, report}, cmd.Args...)
	return func() (u usage) {
		text, err := os.ReadFile(report)
		b.check(err)
		b.check(json.Unmarshal(text, &u))
		return u
	}
}

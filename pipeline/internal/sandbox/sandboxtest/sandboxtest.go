// Package sandboxtest decides what becomes of a test on a machine that cannot run it.
package sandboxtest

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// NeedOverlay needs the bubblewrap in PATH to have an overlay.
func NeedOverlay(tb testing.TB) {
	tb.Helper()
	help, _ := exec.CommandContext(tb.Context(), "bwrap", "--help").Output()
	if !strings.Contains(string(help), "--overlay") {
		Need(tb, errors.New("bubblewrap 0.11 or later is not in PATH"))
	}
}

// OldBubblewrap returns a folder with a bwrap that has no overlay: the bwrap-old in PATH, or else a stand-in for one.
func OldBubblewrap(tb testing.TB) string {
	tb.Helper()
	dir := tb.TempDir()
	program, err := exec.LookPath("bwrap-old")
	if err != nil {
		program, err = exec.LookPath("bwrap")
		Need(tb, err)
	}
	script := "#!/bin/sh\nfor arg; do [ \"$arg\" != --overlay-src ] || exit 1; done\nexec '" + program + "' \"$@\"\n"
	syscall.ForkLock.RLock() // a script cannot be run while another test's fork holds it open
	defer syscall.ForkLock.RUnlock()
	if err := os.WriteFile(filepath.Join(dir, "bwrap"), []byte(script), 0o755); err != nil {
		tb.Fatal(err)
	}
	return dir
}

// Need skips the test if there is a lack, or fails it where CI is true.
func Need(tb testing.TB, lack error) {
	tb.Helper()
	if lack != nil && os.Getenv("CI") == "true" {
		tb.Fatal(lack)
	} else if lack != nil {
		tb.Skip(lack)
	}
}

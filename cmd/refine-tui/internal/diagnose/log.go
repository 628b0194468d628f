// Package diagnose writes the masked log for a bug report, and sees to it that a crash ends up there.
package diagnose

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"regexp"
	"runtime"
	"strings"

	"github.com/refine-tui/refine-tui/model/visible"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

// opening starts every log, and tells it from a file that was named by mistake.
const opening = "# refine-tui debug log, version 1. Secrets are masked, but read it before you share it.\n"

// Log is an open log.
type Log struct {
	file *os.File
	// home matches the home folder, whose name is often a person's.
	home *regexp.Regexp
}

// Open makes a log, or adds to an earlier one. It refuses any other file that has something in it.
func Open(path, version string) (*Log, error) {
	f, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	start := make([]byte, len(opening))
	switch n, _ := f.ReadAt(start, 0); { // a pipe or a terminal counts as empty
	case n == 0:
		_, err = io.WriteString(f, opening)
	case string(start) != opening:
		err = fmt.Errorf("%s holds something other than a debug log; name a new file", path)
	}
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	l := &Log{file: f}
	if home := strings.TrimRight(os.Getenv("HOME"), "/"); home != "" {
		l.home = regexp.MustCompile(regexp.QuoteMeta(strings.ToValidUTF8(home, "")) + `\b`)
	}
	l.Logger().Debug("program", "version", version, "go", runtime.Version(), "os", runtime.GOOS, "arch", runtime.GOARCH,
		"term", os.Getenv("TERM"))
	return l, nil
}

// Logger returns a logger of every level that writes to the log.
func (l *Log) Logger() *slog.Logger {
	// Values are masked before they are quoted, since an escape can hide a secret from the rules.
	mask := func(_ []string, a slog.Attr) slog.Attr {
		if kind := a.Value.Kind(); a.Key != slog.LevelKey && (kind == slog.KindString || kind == slog.KindAny) {
			a.Value = slog.StringValue(l.masked(a.Value.String()))
		}
		return a
	}
	return slog.New(slog.NewTextHandler(l.file, &slog.HandlerOptions{Level: slog.LevelDebug, ReplaceAttr: mask}))
}

func (l *Log) masked(text string) string {
	text = review.Mask(text)
	if l.home != nil {
		text = l.home.ReplaceAllLiteralString(text, "~")
	}
	return visible.Text(text)
}

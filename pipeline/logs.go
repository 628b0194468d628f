package pipeline

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/index"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/query"
)

type (
	// Logs is some logs that are being indexed and followed. It is safe for concurrent use, and masks what it returns.
	Logs = index.Index
	// LogProgress says how far the indexing of Logs has come.
	LogProgress = index.Progress
	// Selection is the turns of Logs that matched a query at one moment.
	Selection = index.Selection
	// Activity counts the turns of a Selection over time.
	Activity = index.Activity
)

// OpenLogs returns at once. Until ctx ends it indexes the logs at paths, which may be folders, and follows their changes.
// With no paths it finds the root's logs.
func (w *Workspace) OpenLogs(ctx context.Context, paths []string) *Logs {
	return index.Open(ctx, w.logFinder(paths))
}

func (w *Workspace) logFinder(paths []string) *transcript.Finder {
	if len(paths) == 0 {
		return transcript.OfRoot(w.root, w.env, w.sessionDirs()[0], w.turnsDir())
	}
	return transcript.In(paths)
}

// CheckFilter says what is wrong with a filter of the logs, if anything.
func CheckFilter(filter string) error {
	_, err := query.Parse(filter, time.Now())
	return err
}

// LogScan says what one pass over some logs met.
type LogScan struct {
	Files, Matches int
	// Skipped counts the lines that could not be read, and FirstSkipped holds the first few.
	Skipped      int
	FirstSkipped []model.SkippedLine
	Looked       []string
}

// CountTurns counts the turns that match a filter. Here and below, the logs that can be read are, whatever the error.
func (w *Workspace) CountTurns(paths []string, filter string) (LogScan, error) {
	return w.scanLogs(paths, filter, host.Outline, func(query.Query, model.Turn) bool { return true })
}

// EachRow streams what a list shows of the turns that match a filter, masked, until yield returns false.
func (w *Workspace) EachRow(paths []string, filter string, yield func(model.Turn) bool) (LogScan, error) {
	return w.scanLogs(paths, filter, host.Brief, func(_ query.Query, t model.Turn) bool { return yield(transcript.MaskedRow(t)) })
}

// EachRecord streams the turns that match a filter as masked lines of the capture format, with where each was found.
func (w *Workspace) EachRecord(paths []string, filter string, yield func(line []byte) bool) (LogScan, error) {
	return w.scanLogs(paths, filter, host.Full, func(q query.Query, t model.Turn) bool {
		r := transcript.MaskedRecord(t)
		if r.File, r.Line = t.File, t.Line; q.AsksForLessons() {
			for _, l := range transcript.MaskedRow(t).Lessons {
				r.Lessons = append(r.Lessons, transcript.RecordLesson(l))
			}
		}
		return yield(r.JSON())
	})
}

func (w *Workspace) scanLogs(paths []string, filter string, detail host.Detail, yield func(query.Query, model.Turn) bool) (LogScan, error) {
	q, err := query.Parse(filter, time.Now())
	if err != nil {
		return LogScan{}, fmt.Errorf("bad filter %w", err)
	}
	found := w.logFinder(paths).Find()
	files := make([]string, len(found.Files))
	for i, f := range found.Files {
		files[i] = f.Path
	}
	scan := LogScan{Files: len(files), Looked: found.Looked}
	report := transcript.Scan(files, q, detail, func(t model.Turn) bool {
		scan.Matches++
		return yield(q, t)
	})
	scan.Skipped, scan.FirstSkipped = report.Skipped, report.First
	for i, l := range scan.FirstSkipped {
		scan.FirstSkipped[i].Reason = scrub.Cut(l.Reason, 200)
	}
	return scan, errors.Join(append(found.Problems, report.Problems...)...)
}

package reviewscreen

import (
	"fmt"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/model/visible"
	"github.com/refine-tui/refine-tui/pipeline/review"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/list"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
)

// evidenceList is the pane that lists a run's sources.
type evidenceList struct {
	env     screen.Env
	service *review.Evidence
	run     model.RunRef
	sources []listedSource
	missing int
	cursor  list.List
	// open is the source that covers the page, or nil.
	open *sourceView
}

// listedSource is an entry of the evidence pane.
type listedSource struct {
	model.Source
	missing bool
	// uncitable marks the proposers' own room, which is there to be read and is no evidence.
	uncitable bool
}

func (l *evidenceList) set(run model.Run) {
	var sources []listedSource
	for _, s := range run.Manifest.Present {
		sources = append(sources, listedSource{Source: s})
	}
	for _, s := range run.Manifest.Missing {
		sources = append(sources, listedSource{Source: s, missing: true})
	}
	if run.Room.Path != "" {
		sources = append(sources, listedSource{Source: run.Room, uncitable: true})
	}
	l.sources, l.missing = sources, len(run.Manifest.Missing)
	l.cursor.Reset(len(sources), l.cursor.At())
}

func (l *evidenceList) openSelected() {
	l.open = &sourceView{env: l.env, service: l.service, run: l.run, source: l.sources[l.cursor.At()]}
	l.open.begin()
}

// height returns about how many rows the pane needs, with its border. The reason for a missing source takes two.
func (l *evidenceList) height() int { return max(len(l.sources), 1) + 2*l.missing + 3 }

func (l *evidenceList) draw(box draw.Box) []string {
	t := l.env.Theme
	box.Title = draw.Spans{draw.In(t.Strong, "Evidence")}
	if len(l.sources) == 0 {
		return pager.New(t, pager.Paragraph(t.Muted, "The logs that proposals cite show here.")).Draw(box)
	}
	if l.missing > 0 {
		box.Status = draw.Spans{draw.In(t.Muted, fmt.Sprintf("%d of %d missing", l.missing, len(l.sources)))}
	}
	return l.cursor.Draw(t, box, l.rows)
}

func (l *evidenceList) rows(i, width int) []draw.Spans {
	t := l.env.Theme
	source := l.sources[i]
	if source.uncitable {
		return []draw.Spans{
			{draw.In(t.Muted, "◇ "), draw.Plain(source.Label)},
			{draw.In(t.Muted, "  cannot be cited")},
		}
	}
	if source.Closed {
		return []draw.Spans{
			{draw.In(t.Warning, "! "), draw.Plain(source.Label)},
			{draw.In(t.Muted, "  not read: "), draw.Plain(l.env.Project.Abbreviate(source.Path))},
		}
	}
	if !source.missing {
		return []draw.Spans{{draw.In(t.Good, "● "), draw.Plain(source.Label)}}
	}
	rows := []draw.Spans{{draw.In(t.Warning, "○ "), draw.Plain(source.Label)}}
	reason := visible.Line(source.Reason)
	for range 2 {
		n := draw.Break(reason, width-2)
		if n < len(reason) {
			rows = append(rows, draw.Spans{draw.In(t.Muted, "  "+reason[:n])})
			reason = reason[n:]
		}
	}
	return append(rows, draw.Spans{draw.In(t.Muted, "  "+reason)})
}

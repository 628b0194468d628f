// Package refining is the dialog that stands while a model works on a run.
package refining

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/charmbracelet/bubbles/spinner"
	"github.com/charmbracelet/lipgloss"
	"github.com/dustin/go-humanize"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/refine"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/keys"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

// Job is a model's work, which ends in a run to review.
type Job func(ctx context.Context, progress func(model.Progress)) (model.RunRef, error)

type dialog struct {
	env      screen.Env
	title    string
	cancel   context.CancelFunc
	started  time.Time
	spinner  spinner.Model
	ended    bool
	stopping bool

	latest model.Progress
	// stages are those that have begun, and recent the last things that the model did.
	stages, recent []string
}

// Refine runs a retrospective.
func Refine(env screen.Env, refiner *refine.Service, r refine.Request) {
	Start(env, "Asking the model", func(ctx context.Context, progress func(model.Progress)) (model.RunRef, error) {
		if _, err := refiner.Backend(); err != nil {
			return r.Run, err // before a run is made that would stay empty
		}
		return refiner.Refine(ctx, r, progress)
	})
}

// Start runs a job behind a dialog that can cancel it, and opens its run in Review.
func Start(env screen.Env, title string, job Job) {
	ctx, cancel := context.WithCancel(env.Context)
	d := &dialog{env: env, title: title, cancel: cancel, started: time.Now()}
	d.spinner = spinner.New(spinner.WithSpinner(spinner.MiniDot))
	env.Open(d)
	d.tick()
	release := env.Queue.Hold()
	work.Background(env.Queue, func() (model.RunRef, error) {
		defer release()
		return job(ctx, func(p model.Progress) { env.Queue.Post(func() { d.advance(p) }) })
	}, d.end)
}

// tick turns the spinner and the clock for as long as the job runs, and no longer: the console must rest.
func (d *dialog) tick() {
	if !d.ended {
		d.spinner, _ = d.spinner.Update(d.spinner.Tick())
		d.env.After(d.spinner.Spinner.FPS, d.tick)
	}
}

func (d *dialog) advance(p model.Progress) {
	const kept = 5
	if !slices.Contains(d.stages, p.Stage) {
		d.stages = append(d.stages, p.Stage)
	}
	if p.Doing != "" && p.Doing != d.latest.Doing {
		d.recent = append(d.recent[max(len(d.recent)-kept+1, 0):], p.Doing)
	}
	d.latest = p
}

func (d *dialog) end(run model.RunRef, err error) {
	d.ended = true
	d.cancel()
	d.env.Close(d)
	switch {
	case err == nil:
		d.env.ShowRun(run)
	case d.stopping:
		d.env.Warn("Cancelled. The same key goes on from the last finished stage.")
	case refine.IsNoBackend(err):
		d.showHowToChoose(run)
	default:
		d.env.Fail(err)
	}
	d.env.Changed()
}

// showHowToChoose also tells how to do without a model, if there is a run to propose for.
func (d *dialog) showHowToChoose(run model.RunRef) {
	t := d.env.Theme
	lines := []pager.Line{
		{Text: "No model is set up, so nothing was sent.", Style: t.Strong},
		{Text: "To use the agent that you already have, add this to " + d.env.Project.SettingsFile() + " and start again:"},
		{},
		{Text: "  [model]", Style: t.Code},
		{Text: `  backend = "claude"   # or "codex"; "openai" also needs a name`, Style: t.Code},
	}
	if run.ID != "" {
		lines = append(lines, []pager.Line{
			{}, {Text: "Or hand the task to any agent yourself, and store its answer:"},
			{Text: fmt.Sprintf("  refine-tui propose %s > brief.md", run.ID), Style: t.Code},
			{Text: fmt.Sprintf("  refine-tui propose %s --from answer.json", run.ID), Style: t.Code},
		}...)
	}
	screen.Read(d.env, "Choose a model", lines)
}

func (d *dialog) Keys() keys.Table {
	stop := func() {
		d.stopping = true
		d.cancel()
	}
	return keys.Table{keys.New(keys.Ordinary, "esc", "cancel", stop).Hinted("cancel")}
}

func (d *dialog) Draw(width, _ int) screen.Frame {
	t := d.env.Theme
	box := draw.Box{Width: min(width, 76), Height: 9, Focused: true}
	box.Title = draw.Spans{draw.In(t.Strong, d.title+" "+d.latest.Run.ID)}
	box.Status = draw.Spans{draw.In(t.Muted, fmt.Sprintf("%s tokens in, %s out · %s",
		humanize.Comma(int64(d.latest.TokensIn)), humanize.Comma(int64(d.latest.TokensOut)),
		time.Since(d.started).Truncate(time.Second)))}

	rows := []string{d.stageRow(box.Width - 2), draw.Spaces(box.Width - 2)}
	for _, doing := range d.recent {
		rows = append(rows, draw.Spans{draw.In(t.Muted, " "+doing)}.Fit(box.Width-2).Render())
	}
	return screen.Frame{Rows: box.Around(t, rows)}
}

func (d *dialog) stageRow(width int) string {
	t := d.env.Theme
	done, current := t.Good.Layout().Padding(0, 1), t.Accent.Layout().Padding(0, 1)
	var stages []string
	for _, stage := range d.stages {
		if stage == d.latest.Stage {
			stages = append(stages, current.Render(d.spinner.View(), stage))
		} else {
			stages = append(stages, done.Render("✓", stage))
		}
	}
	if d.stopping {
		stages = append(stages, t.Warning.Layout().Padding(0, 1).Render("stopping…"))
	}
	return draw.Across(lipgloss.JoinHorizontal(lipgloss.Top, stages...), nil, width)
}

package setup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/cards"
	"github.com/refine-tui/refine-tui/pipeline/internal/demo"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/lessons"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

// demoMarker is the file by which a folder is known to hold a whole demo. It is written last.
const demoMarker = "refine-tui-demo.json"

// Demo builds an example project in dir, which must be absent or empty, and returns the Options that open it.
// An earlier demo there is left as it is. The demo's home, state and settings are all inside dir.
func Demo(dir string) (project.Options, error) {
	if dir == "" {
		return project.Options{}, errors.New("the name of the demo's folder is empty")
	}
	home, err := store.Resolve(dir)
	if err != nil {
		return project.Options{}, fmt.Errorf("cannot keep the demo in %s: %w", dir, store.Cause(err))
	}
	env := map[string]string{"HOME": home, "XDG_STATE_HOME": filepath.Join(home, "state"), "PATH": os.Getenv("PATH")}
	env["TMPDIR"] = filepath.Join(home, "tmp") // no skill loads from the temporary folder, and the demo is often in the real one
	options := project.Options{
		Root: filepath.Join(home, demo.RootDir), Session: filepath.Join(home, demo.SessionDir), Config: filepath.Join(home, demo.ConfigFile),
		Getenv: func(name string) string { return env[name] },
	}

	entries, err := os.ReadDir(home)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return project.Options{}, fmt.Errorf("cannot keep the demo in %s: %w", dir, store.Cause(err))
	}
	marker := struct {
		Version int `json:"version"`
	}{store.Version}
	if built, err := store.Load(filepath.Join(home, demoMarker), &marker); built || err != nil {
		return options, err
	}
	if len(entries) > 0 {
		return project.Options{}, fmt.Errorf("%s holds other files; name a new or empty folder for the demo", dir)
	}
	if err := buildDemo(home, options); err != nil {
		return project.Options{}, fmt.Errorf("cannot build the demo in %s: %w", dir, err)
	}
	return options, store.WriteFile(filepath.Join(home, demoMarker), store.Indented(marker), store.Attrs{})
}

func buildDemo(home string, options project.Options) error {
	runs, err := demo.Write(home, time.Now())
	if err == nil {
		err = errors.Join(demo.WriteHome(home), demo.WriteClaudeLogs(home, time.Now()))
	}
	if err != nil {
		return err
	}
	w, err := pipeline.Open(options)
	if err != nil {
		return err
	}
	turns, err := demo.Turns(time.Now())
	for _, turn := range turns {
		err = errors.Join(err, w.Logs.Capture(turn))
	}
	err = errors.Join(err, raiseDemoCards(w.Cards))
	for _, earlier := range runs {
		_, gateErr := w.Judge.Gate(earlier.RunRef)
		err = errors.Join(err, gateErr, replay(w, earlier))
	}
	_, pinErr := w.Runs.Pin() // only an edit that comes after the baselines waits for review
	return errors.Join(err, pinErr, demo.EditDirectly(home), dateDemoFixes(w.Lessons))
}

// dateDemoFixes gives a date to the fix of each lesson that the instructions teach already.
func dateDemoFixes(all *lessons.Service) error {
	listed, err := all.List(context.Background(), nil, nil)
	for _, l := range listed {
		if l.Ignored != nil {
			err = errors.Join(err, all.SetFixDate(l.ID, demo.FixedAt(time.Now())))
		}
	}
	return err
}

// replay makes the decisions of one of the demo's earlier runs, if it has any, and applies it.
func replay(w *pipeline.Workspace, earlier demo.Run) error {
	if len(earlier.Reviews) == 0 {
		return nil
	}
	judged, err := w.Judge.Run(earlier.RunRef)
	if err != nil {
		return err
	}
	for i, r := range earlier.Reviews {
		if _, err := w.Decisions.Decide(judged, review.Show(judged.Items[i]), r.Choice, r.Reason); err != nil {
			return err
		}
	}
	plan, err := w.Writer.Plan(review.Intent{Action: model.ActionApply, Run: judged.RunRef})
	if err != nil {
		return err
	}
	return w.Writer.Execute(plan)
}

func raiseDemoCards(all *cards.Service) error {
	declined, _, err := all.Flag(cards.Flag{Name: "label-printer", Why: "Labels printed twice because the printer had two queues.", Channel: "support", Thread: "label-printer"})
	if err == nil {
		err = all.Decline(declined, "It happened once, and the old queue is gone.")
	}
	for _, f := range []cards.Flag{
		{Name: "search-reindex", Why: "A plain reindex keeps stale prices. It took a failed check to find --drop-cache.", Channel: "ops", Thread: "search-index"},
		{Name: "monthly-reports", Why: "bin/report finds no rows unless --month has the year. This has now tripped two exports.", Channel: "support", Thread: "export-april"},
	} {
		if err == nil {
			_, _, err = all.Flag(f)
		}
	}
	return err
}

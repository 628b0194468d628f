package precedent

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Index knows which runs have had a change to a target rejected, so that judging need not read every run's decisions.
// It is a cache beside Runs, the folder of the runs' state folders, with an empty file for each target and run.
type Index struct{ Runs string }

// IndexOf returns the index that covers a run's state.
func IndexOf(state run.State) Index { return Index{filepath.Dir(string(state))} }

func (x Index) dir() string { return filepath.Join(filepath.Dir(x.Runs), "rejected") }

func (x Index) dirOf(target string) string {
	return filepath.Join(x.dir(), string(model.HashOf(target)[:32]))
}

// completeMark exists once the index covers the decisions that were made before it.
func (x Index) completeMark() string { return filepath.Join(x.dir(), "complete") }

func (x Index) isComplete() bool {
	_, err := os.Stat(x.completeMark())
	return err == nil
}

// States returns the state folders that may hold a rejection of a change to one of the targets.
func (x Index) States(targets []string) (states []run.State) {
	dirs := []string{x.Runs}
	if x.isComplete() {
		dirs = nil
		for _, target := range targets {
			dirs = append(dirs, x.dirOf(target))
		}
	}
	listed := map[string]bool{}
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir) // most targets have none
		for _, e := range entries {
			if !listed[e.Name()] {
				listed[e.Name()] = true
				states = append(states, run.State(filepath.Join(x.Runs, e.Name())))
			}
		}
	}
	return states
}

// Add must come before a rejection is recorded.
func (x Index) Add(state run.State, target string) error {
	if err := store.MakeDir(x.dirOf(target)); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(x.dirOf(target), filepath.Base(string(state))), nil, 0o600)
}

// Complete adds the rejections of every run, unless that has been done.
func (x Index) Complete() error {
	if _, err := os.Stat(x.Runs); err != nil || x.isComplete() {
		return nil //nolint:nilerr // without runs there is nothing to index
	}
	var err error
	for _, state := range x.States(nil) {
		decisions, _ := state.Decisions() // that run reports its own damage
		for _, d := range decisions {
			if d.Choice == model.Rejected {
				err = errors.Join(err, x.Add(state, d.Subject.Path))
			}
		}
	}
	if err != nil {
		return err
	}
	return store.MakeDir(x.completeMark())
}

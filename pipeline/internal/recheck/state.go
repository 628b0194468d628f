package recheck

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

const baselinesFile, checksFile, lockFile = "baselines.json", "checks.jsonl", "lock"

// State is the folder in which the re-check remembers.
type State struct {
	// Dir is the project's. Personal has the checks of the user's own skills, which count in every project.
	Dir, Personal string
	// Current returns today's path of a skill that was remembered before its root was moved.
	Current func(path string) string
}

// Baselines is by the skill's path.
type Baselines map[string]*Baseline

// Check says who marked a skill as checked, and when.
type Check struct {
	Version int       `json:"version"`
	Path    string    `json:"path"`
	Who     string    `json:"who"`
	At      time.Time `json:"at"`
}

func (s State) file(name string) string { return filepath.Join(s.Dir, name) }

// Update lends the baselines to update, and saves them if it reports a change. Updates in parallel take turns.
// In a folder that cannot be written, update is called all the same, and unsaved says so.
func (s State) Update(update func(Baselines) (changed bool)) (unsaved, err error) {
	lock := flock.New(s.file(lockFile))
	defer lock.Close()
	if unsaved = store.MakeDir(s.Dir); unsaved == nil {
		unsaved = lock.Lock()
	}
	stored := struct {
		Version int       `json:"version"`
		Skills  Baselines `json:"skills"`
	}{store.Version, Baselines{}}
	if _, err := store.Load(s.file(baselinesFile), &stored); err != nil {
		return nil, fmt.Errorf("%w; without that file, the re-check starts from the skills as they are", err)
	}
	for path, baseline := range stored.Skills {
		if current := s.Current(path); current != path {
			delete(stored.Skills, path)
			stored.Skills[current] = baseline
		}
	}
	if update(stored.Skills) && unsaved == nil {
		unsaved = store.WriteFile(s.file(baselinesFile), store.Compact(stored), store.Private())
	}
	if unsaved != nil {
		return fmt.Errorf("cannot keep baselines in %s: %w; make that folder writable", s.Dir, store.Cause(unsaved)), nil
	}
	return nil, nil
}

// Mark records a check, and the baseline that it sets.
func (s State) Mark(skill model.Skill, who string, b *Baseline) error {
	if err := errors.Join(s.Update(func(all Baselines) bool { all[skill.Path] = b; return true })); err != nil {
		return err
	}
	dir := s.Dir
	if skill.Target != "" {
		dir = s.Personal
	}
	if err := store.MakeDir(dir); err != nil {
		return err
	}
	return store.Append(filepath.Join(dir, checksFile), Check{store.Version, skill.Path, who, b.At})
}

// ChecksPaths returns the files that Mark adds to.
func (s State) ChecksPaths() []string {
	return []string{s.file(checksFile), filepath.Join(s.Personal, checksFile)}
}

// Checks returns the last check of each skill, by its path.
func (s State) Checks() (map[string]Check, error) {
	last := map[string]Check{}
	var failure error
	for _, file := range s.ChecksPaths() {
		checks, err := store.LoadLines[Check](file)
		failure = cmp.Or(failure, err)
		for _, c := range checks {
			if path := s.Current(c.Path); !c.At.Before(last[path].At) {
				last[path] = c
			}
		}
	}
	return last, failure
}

package review

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/parallel"
	"github.com/refine-tui/refine-tui/pipeline/internal/precedent"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/verify"
	"github.com/refine-tui/refine-tui/pipeline/internal/watch"
)

// DamageIn says, with a next step, which files in a run's state folder cannot be read whole.
func (r *Runs) DamageIn(state run.State) error {
	return r.damage.Get(string(state), watch.StampOfFolder(string(state)), func() error {
		var problems []string
		for _, path := range store.Entries(string(state)) {
			if lost, err := checkFile(state, run.File(filepath.Base(path))); err != nil {
				problems = append(problems, fmt.Sprintf("%v, so %s. To mend it, %s", err, lost, store.RestoreOrMove))
			}
		}
		if len(problems) == 0 {
			return nil
		}
		return errors.New(strings.Join(problems, ". "))
	})
}

// checkFile reads one file of a run's state, and says what goes with it if it is damaged.
func checkFile(state run.State, name run.File) (lost string, err error) {
	switch {
	case name == run.DecisionsFile:
		_, err = state.Decisions()
		return "the decisions up to there must be made again", err
	case name == run.RevisionsFile:
		_, err = store.LoadLines[run.Revision](state.Path(name))
		return "a revision is lost, and the decisions must be made again", err
	case name == run.DismissalsFile:
		_, err = state.Dismissals()
		return "a dismissal up to there no longer holds", err
	case name == run.VerificationsFile:
		_, err = verify.Load(state)
		return "a refutation may be lost, and the proposals need refine-tui verify again", err
	case name == run.RefusalsFile:
		_, err = precedent.Refusals(state)
		return "later runs will not hear of a refusal", err
	case name == run.RequestFile:
		_, err = state.Request()
		return "the pull request cannot be followed", err
	case name == run.BindingFile:
		_, err = state.Binding()
		return "it is not known where the run's changes go", err
	case name.IsApplyRecord():
		_, err = state.Load(name, new(apply.Record))
		return "a write is missing from the history, and cannot be rolled back from our record", err
	case filepath.Ext(string(name)) == ".json":
		_, err = state.Load(name, new(struct{}))
		return "a part of what is known of the run is lost", err
	}
	return "", nil
}

// Damage names each run whose state cannot be read whole, even if its folder is gone.
func (r *Runs) Damage() error {
	return errors.Join(parallel.Map(r.states(), func(state run.State) error {
		if err := r.DamageIn(state); err != nil {
			return fmt.Errorf("run %s: %w", runNamedBy(state), err)
		}
		return nil
	})...)
}

// runNamedBy undoes roots.FolderFor as far as can be done. Some origins use the bare id for a name.
func runNamedBy(state run.State) string {
	name := filepath.Base(string(state))
	if at := len(name) - len("-0123456789abcdef"); at > 0 && name[at] == '-' {
		return name[:at]
	}
	return name
}

// noteDamage makes damage to a run's state its problem.
func (r *Runs) noteDamage(s *model.RunSummary, state run.State) {
	if err := r.DamageIn(state); err != nil {
		s.Problem = err.Error()
	}
}

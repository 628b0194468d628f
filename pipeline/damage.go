package pipeline

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/precedent"
	"github.com/refine-tui/refine-tui/pipeline/internal/runs"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/verify"
	"github.com/refine-tui/refine-tui/pipeline/internal/watch"
)

// warningError is trouble that leaves the result beside it good to use.
type warningError struct{ error }

func (e warningError) Unwrap() error { return e.error }

// IsWarning reports whether the result that came with err is to be shown, and err after it.
func IsWarning(err error) bool {
	_, is := err.(warningError) //nolint:errorlint // joined with a failure, a warning is a failure
	return is
}

func warning(errs ...error) error {
	if err := errors.Join(errs...); err != nil {
		return warningError{err}
	}
	return nil
}

const restoreOrMove = "restore that file from a backup, or move it away to go on without it"

// damageIn says, with a next step, which files in a run's state folder cannot be read whole.
func (w *Workspace) damageIn(state string) error {
	return w.memo.damage.Get(state, watch.StampOfFolder(state), func() error {
		var problems []string
		for _, path := range foldersIn(state) {
			if lost, err := checkStateFile(path); err != nil {
				problems = append(problems, fmt.Sprintf("%v, so %s. To mend it, %s", err, lost, restoreOrMove))
			}
		}
		if len(problems) == 0 {
			return nil
		}
		return errors.New(strings.Join(problems, ". "))
	})
}

// checkStateFile reads one file of a run's state, and says what goes with it if it is damaged.
func checkStateFile(path string) (lost string, err error) {
	state, name := filepath.Dir(path), filepath.Base(path)
	switch {
	case path == runs.DecisionsPath(state):
		_, err = runs.Decisions(state)
		return "the decisions up to there must be made again", err
	case path == runs.RevisionsPath(state):
		_, err = store.LoadLines[runs.Revision](path)
		return "a revision is lost, and the decisions must be made again", err
	case path == runs.DismissalsPath(state):
		_, err = runs.Dismissals(state)
		return "a dismissal up to there no longer holds", err
	case path == verify.Path(state):
		_, err = verify.Load(state)
		return "a refutation may be lost, and the proposals need refine-tui verify again", err
	case path == precedent.RefusalsPath(state):
		_, err = precedent.Refusals(state)
		return "later runs will not hear of a refusal", err
	case name == apply.RequestFile:
		_, err = requestIn(state)
		return "the pull request cannot be followed", err
	case name == destinationFile:
		_, err = store.Load(path, new(destination))
		return "it is not known where the run's changes go", err
	case strings.HasPrefix(name, "apply-") || name == "pending.json":
		_, err = store.Load(path, new(apply.Record))
		return "a write is missing from the history, and cannot be rolled back from our record", err
	case filepath.Ext(name) == ".json":
		_, err = store.Load(path, new(struct{}))
		return "a part of what is known of the run is lost", err
	}
	return "", nil
}

// Damage names each run whose state cannot be read whole, even if its folder is gone.
func (w *Workspace) Damage() error {
	return errors.Join(inParallel(w.stateDirs(), func(state string) error {
		if err := w.damageIn(state); err != nil {
			return fmt.Errorf("run %s: %w", runNamedBy(state), err)
		}
		return nil
	})...)
}

// runNamedBy undoes roots.FolderFor as far as can be done. The state of one of Hermes's runs has the bare id for a name.
func runNamedBy(state string) string {
	name := filepath.Base(state)
	if at := len(name) - len("-0123456789abcdef"); at > 0 && name[at] == '-' {
		return name[:at]
	}
	return name
}

// noteDamage makes damage to a run's state its problem.
func (w *Workspace) noteDamage(run *model.RunSummary) {
	if err := w.damageIn(w.stateOf(run.RunRef)); err != nil {
		run.Problem = err.Error()
	}
}

// verificationLost refuses a proposal that a damaged line of the verifier's findings may have refuted.
const verificationLost model.Rule = "verification-lost"

func objectIfFindingLost(item *model.Item, damage store.DamageError) {
	if damage.Line > 0 && item.Verdict.Passed && item.Verification.Outcome != model.Upheld {
		detail := damage.Error() + ", which may have refuted this proposal; run refine-tui verify again"
		item.Verdict.Object(model.Finding{Rule: verificationLost, Detail: detail})
	}
}

func hasLostFinding(item model.Item) bool { return item.Subject.Objections == string(verificationLost) }

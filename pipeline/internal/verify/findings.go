// Package verify has a second model try to refute a proposal, and keeps what it found.
package verify

import (
	"fmt"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Findings holds what is known of a run's proposals, by the hash of each one's file or by its ResultKey.
type Findings map[model.Hash]model.Verification

// finding is a line of a run's verifications.jsonl, which is in our state, out of the proposer's folder.
type finding struct {
	Version  int                 `json:"version"`
	Proposal model.Hash          `json:"proposal"`
	Outcome  model.VerifyOutcome `json:"outcome"`
	Detail   string              `json:"detail"`
}

// Check refuses a line that no pass can have led to.
func (f finding) Check() error {
	if f.Outcome != model.Upheld && f.Outcome != model.Refuted && f.Outcome != model.NotRun {
		return fmt.Errorf("%q is not an outcome", f.Outcome)
	}
	return nil
}

// Load reads the findings in a run's state folder. Whatever came later, a refutation stands,
// and a pass that did not run takes nothing from one that did. Above a damaged line, only refutations count.
func Load(state run.State) (Findings, error) {
	lines, err := store.LoadLines[finding](state.Path(run.VerificationsFile))
	damage, _ := store.SplitDamage(err)
	findings := Findings{}
	for i, f := range lines {
		if f.Outcome == model.Refuted || i >= damage.Before && !findings.Settled(f.Proposal) {
			findings[f.Proposal] = model.Verification{Outcome: f.Outcome, Detail: f.Detail}
		}
	}
	return findings, err
}

// Settled reports whether a pass on the proposal has run to its end.
func (f Findings) Settled(proposal model.Hash) bool {
	return f[proposal].Outcome == model.Upheld || f[proposal].Outcome == model.Refuted
}

// ResultKey stands for a target and its result, so that no respelling of a proposal's file lifts a refutation.
func ResultKey(path string, after model.Hash) model.Hash {
	return model.HashOf(path + "\x00" + string(after))
}

// Refutation returns what refutes a proposal's file, or any proposal with that result.
func (f Findings) Refutation(proposal model.Hash, path string, after model.Hash) (model.Verification, bool) {
	for _, key := range []model.Hash{proposal, ResultKey(path, after)} {
		if f[key].Outcome == model.Refuted {
			return f[key], true
		}
	}
	return model.Verification{}, false
}

// Save adds the findings to those in a run's state folder, durably.
func (f Findings) Save(state run.State) error {
	var lines []finding
	for proposal, v := range f {
		lines = append(lines, finding{store.Version, proposal, v.Outcome, v.Detail})
	}
	if len(lines) == 0 {
		return nil
	}
	return store.Append(state.Path(run.VerificationsFile), lines...)
}

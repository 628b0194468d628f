package verify

import (
	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// lost refuses a proposal that a damaged line of the findings may have refuted.
const lost model.Rule = "verification-lost"

// Key says what a finding on the item holds for. A refutation holds for every revision of the proposal, since
// none changes its justification or its evidence. Any other finding holds only for the change that the verifier read.
func Key(item model.Item, outcome model.VerifyOutcome) model.Hash {
	if outcome == model.Refuted || item.Revision.Number == 0 {
		return item.Subject.Proposal
	}
	return model.HashOf(string(item.Subject.Proposal) + item.Proposal.Diff)
}

// On returns a finding under each key that it holds for.
func On(item model.Item, v model.Verification) Findings {
	findings := Findings{Key(item, v.Outcome): v}
	if v.Outcome == model.Refuted {
		findings[ResultKey(item.Change.Path, item.Change.After.Hash())] = v
	}
	return findings
}

// Note tells an item what was found of it. damage is that of the file which the findings came from.
func (f Findings) Note(item *model.Item, damage store.DamageError) {
	if len(f) > 0 { // which spares hashing the result
		item.Verification = f[Key(*item, model.Upheld)]
		if v, refuted := f.Refutation(item.Subject.Proposal, item.Change.Path, item.Change.After.Hash()); refuted {
			item.Verification = v
			item.Verdict.Object(Objection(v))
		}
	}
	if damage.Line > 0 && item.Verdict.Passed && item.Verification.Outcome != model.Upheld {
		detail := damage.Error() + ", which may have refuted this proposal; run refine-tui verify again"
		item.Verdict.Object(model.Finding{Rule: lost, Detail: detail})
	}
}

// Objection returns a refutation as an objection.
func Objection(v model.Verification) model.Finding {
	return model.Finding{Rule: model.RefutedByVerifier, Detail: v.Detail}
}

// IsLost reports whether the item is refused only because a finding on it may be lost.
func IsLost(item model.Item) bool { return item.Subject.Objections == string(lost) }

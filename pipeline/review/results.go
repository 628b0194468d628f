package review

import (
	"fmt"
	"path/filepath"
	"strconv"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/parallel"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// GateResult is an entry of gate-results.json.
type GateResult struct {
	Proposal model.Proposal `json:"proposal"`
	Verdict  model.Verdict  `json:"verdict"`
}

// Gate judges a run and writes its gate-results.json, with secrets masked.
func (j *Judge) Gate(ref model.RunRef) ([]GateResult, error) {
	judged, err := j.Run(ref)
	if err != nil {
		return nil, err
	}
	results := parallel.Map(judged.Items, func(item model.Item) GateResult { return GateResult{maskedProposal(item.Proposal), item.Verdict} })

	if judged.Kind.IsMade() { // it has no folder
		return results, nil
	}
	j.history.NoteVerdicts(ref, judged.Items...)
	path, text := filepath.Join(ref.Dir, run.ResultsFile), store.Indented(results)
	if old, _ := store.Read(path, int64(len(text))); old.Text != text {
		if err := store.WriteFile(path, text, store.Attrs{}); err != nil {
			return results, fmt.Errorf("cannot write %s: %w", path, store.Cause(err))
		}
	}
	return results, nil
}

// claims is what a run's gate-results.json says. No verdict is taken from it: we only notice when it changes.
type claims struct {
	hash    func() model.Hash
	entries []gjson.Result
	// garbled marks a file that is there but holds no list.
	garbled bool
}

// readClaims reads what is claimed of the first n proposals.
func readClaims(ref model.RunRef, n int) claims {
	const limit = 16 * store.MaxFile
	content, _ := store.Read(filepath.Join(ref.Dir, run.ResultsFile), limit) // an unreadable one claims nothing
	c := claims{hash: sync.OnceValue(content.Hash)}
	if parsed := gjson.Parse(content.Text); parsed.IsArray() && gjson.Valid(content.Text) {
		parsed.ForEach(func(_, entry gjson.Result) bool {
			c.entries = append(c.entries, entry)
			return len(c.entries) < n
		})
	} else {
		c.garbled = content.Exists
	}
	return c
}

// dispute identifies what the file says of the item, if that differs from the proposal or from our verdict.
// A file written before a refutation is not at fault for saying what the gate alone does.
func (c claims) dispute(item model.Item, passedGate bool) model.Hash {
	if c.garbled {
		return c.hash()
	}
	if item.Index >= len(c.entries) {
		return ""
	}
	entry := c.entries[item.Index]
	proposal, passed := entry.Get("proposal"), entry.Get("verdict.passed").Raw
	claimed := [...]string{proposal.Get("targetPath").Str, proposal.Get("diff").Str, proposal.Get("justification").Str}
	agrees := func(p model.Proposal) bool { return claimed == [...]string{p.TargetPath, p.Diff, p.Justification} }
	sameVerdict := passed == strconv.FormatBool(item.Verdict.Passed) || passed == strconv.FormatBool(passedGate)
	if sameVerdict && (agrees(item.Proposal) || agrees(maskedProposal(item.Proposal))) {
		return ""
	}
	return model.HashOf(store.Compact(claimed) + passed)
}

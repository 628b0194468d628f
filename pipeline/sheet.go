package pipeline

import (
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/patch"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
)

// Sheet is an item made ready for reading. All but its Change has secrets masked.
type Sheet struct {
	model.Item
	// Diff is the real change, and has no hunks where the proposal has no result.
	Diff model.Diff
}

// SheetOf lays an item out. That takes a while for a large change, so it is done only for what is shown.
func SheetOf(item model.Item) Sheet { return SheetWithContext(item, patch.Context) }

// SheetWithContext is SheetOf with that many unchanged lines around each change. A huge number gives the whole file.
func SheetWithContext(item model.Item, lines int) Sheet {
	s := Sheet{Item: item, Diff: scrub.MaskDiff(patch.DiffWithContext(item.Change, lines), item.Change.Before.Text)}
	diff := s.Proposal.Diff
	s.Proposal.Diff = ""
	s.Proposal = maskedProposal(s.Proposal)
	if item.Change.Before == item.Change.After {
		const enoughToSeeTheFault = 20_000
		s.Proposal.Diff = scrub.Cut(diff, enoughToSeeTheFault)
	}
	s.Excerpts = slices.Clone(item.Excerpts)
	for i, e := range s.Excerpts {
		s.Excerpts[i].Citation = maskedCitation(e.Citation)
	}
	return s
}

// MaskedDiff lays a change out for reading.
func MaskedDiff(c model.Change) model.Diff { return scrub.MaskDiff(patch.Diff(c), c.Before.Text) }

// Mask hides the secrets in text that a proposal would write.
func Mask(text string) string { return scrub.MaskChange(text) }

// Patch returns changes as one patch, byte for byte. Changes to one file are combined where they can be.
func Patch(changes ...model.Change) string { return patchOf(changes, patch.Unified) }

// MaskedPatch is Patch for a person to read.
func MaskedPatch(changes ...model.Change) string {
	return patchOf(changes, func(c model.Change) string {
		if c.Before == c.After {
			return ""
		}
		return patch.Format(MaskedDiff(c))
	})
}

func patchOf(changes []model.Change, format func(model.Change) string) string {
	var paths []string
	byPath := map[string][]model.Change{}
	for _, c := range changes {
		if byPath[c.Path] == nil {
			paths = append(paths, c.Path)
		}
		byPath[c.Path] = append(byPath[c.Path], c)
	}
	var b strings.Builder
	for _, path := range paths {
		same := byPath[path]
		if combined, err := combine(same); err == nil {
			same = []model.Change{combined}
		}
		for _, c := range same {
			b.WriteString(format(c))
		}
	}
	return b.String()
}

// combine returns changes to one file as one.
func combine(changes []model.Change) (model.Change, error) {
	results := make([]model.Content, len(changes))
	for i, c := range changes {
		results[i] = c.After
	}
	after, err := patch.Combine(changes[0].Before, results...)
	return model.Change{Path: changes[0].Path, Before: changes[0].Before, After: after}, err
}

package review

import (
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin/disk"
	"github.com/refine-tui/refine-tui/pipeline/internal/patch"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
)

// Shown is an item made ready for reading. All but its Change has secrets masked.
type Shown struct {
	model.Item
	// Diff is the real change, and has no hunks where the proposal has no result.
	Diff model.Diff
}

// Show lays an item out. That takes a while for a large change, so it is done only for what is shown.
func Show(item model.Item) Shown { return ShowWithContext(item, patch.Context) }

// ShowWithContext is Show with that many unchanged lines around each change. A huge number gives the whole file.
func ShowWithContext(item model.Item, lines int) Shown {
	s := Shown{Item: item, Diff: scrub.MaskDiff(patch.DiffWithContext(item.Change, lines), item.Change.Before.Text)}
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

// InPlugin returns the installed plugin that a file belongs to, and the file's path in that. Both are "" for another file.
func InPlugin(name string) (plugin, file string) { return disk.InPlugin(name) }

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

func maskedProposal(p model.Proposal) model.Proposal {
	p.TargetPath, p.Diff, p.Justification = scrub.MaskChange(p.TargetPath), scrub.MaskChange(p.Diff), scrub.Mask(p.Justification)
	p.Evidence = append([]model.Citation{}, p.Evidence...)
	for i, c := range p.Evidence {
		p.Evidence[i] = maskedCitation(c)
	}
	return p
}

func maskedCitation(c model.Citation) model.Citation {
	return model.Citation{Source: scrub.Mask(c.Source), Locator: scrub.Mask(c.Locator)}
}

// MaskedManifest returns a manifest for a person to read.
func MaskedManifest(m model.Manifest) model.Manifest {
	m.Present, m.Missing = slices.Clone(m.Present), slices.Clone(m.Missing)
	for _, sources := range [][]model.Source{m.Present, m.Missing} {
		for i, s := range sources {
			sources[i].Label, sources[i].Reason = scrub.Mask(s.Label), scrub.Mask(s.Reason)
		}
	}
	return m
}

// maskedLine returns the start of text as one masked line of at most limit characters.
func maskedLine(text string, limit int) string {
	return strings.Join(strings.Fields(scrub.Cut(strings.TrimSpace(text), limit)), " ")
}

package scrub

import (
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/patch"
)

// Side returns the lines of a hunk that one side of the change has, and their text as it stands in that file.
func Side(h model.Hunk, absent func(model.DiffLine) bool) (lines []*model.DiffLine, text string) {
	var b strings.Builder
	for i := range h {
		if !absent(h[i]) {
			lines = append(lines, &h[i])
			b.WriteString(h[i].Text + "\n")
		}
	}
	return lines, b.String()
}

// MaskDiff masks the secrets of d in place. Each side is read on its own, since a key can span lines.
// before is the whole old file, in which a key may begin above a hunk.
//
// Added lines are read with just the context that the gate gives them, however much d has. What is masked in them has
// therefore been refused, or was in the file already.
func MaskDiff(d model.Diff, before string) model.Diff {
	d.Path = MaskChange(d.Path)
	var maskedBefore []string
	if strings.Contains(before, "PRIVATE KEY") {
		maskedBefore = strings.Split(MaskChange(before), "\n")
	}
	for _, h := range d.Hunks {
		oldLines, oldText := Side(h, model.DiffLine.IsAdded)
		for _, near := range nearChanges(h) {
			newLines, newText := Side(near, model.DiffLine.IsRemoved)
			maskLines(newLines, newText, maskAdded(newText))
		}
		maskLines(oldLines, oldText, MaskChange(oldText))
		for _, line := range oldLines {
			if maskedBefore != nil && strings.Contains(maskedBefore[line.Old-1], Placeholder) {
				line.Text = strings.TrimSuffix(maskedBefore[line.Old-1], "\r")
			}
		}
	}
	return d
}

// nearChanges returns the parts of a hunk that would be hunks with the usual context.
func nearChanges(h model.Hunk) []model.Hunk {
	isChanged := func(l model.DiffLine) bool { return l.IsAdded() || l.IsRemoved() }
	var parts []model.Hunk
	for first := 0; first < len(h); first++ {
		if !isChanged(h[first]) {
			continue
		}
		end := first + 1
		for slices.ContainsFunc(h[end:min(end+2*patch.Context+1, len(h))], isChanged) {
			end++
		}
		parts = append(parts, h[max(first-patch.Context, 0):min(end+patch.Context, len(h))])
		first = end
	}
	return parts
}

func maskLines(lines []*model.DiffLine, text, masked string) {
	if masked == text {
		return
	}
	was, now := strings.Split(text, "\n"), strings.Split(masked, "\n")
	for i, line := range lines {
		if now[i] != was[i] {
			line.Text = now[i]
		}
	}
}

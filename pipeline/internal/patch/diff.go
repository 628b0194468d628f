package patch

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/refine-tui/refine-tui/model"
)

// Context is how many unchanged lines a diff usually has around each change.
const Context = 3

// Diff lays a change out in hunks. A line keeps its carriage return, unless the file uses CRLF throughout.
func Diff(c model.Change) model.Diff { return DiffWithContext(c, Context) }

// DiffWithContext is Diff with that many unchanged lines around each change.
func DiffWithContext(c model.Change, lines int) model.Diff {
	d := exactDiff(c, lines)
	both := c.Before.Text + c.After.Text
	if strings.Count(both, "\r\n") == strings.Count(both, "\n") && !strings.Contains(both, "\r\r\n") {
		for _, h := range d.Hunks {
			for i := range h {
				if !h[i].Unterminated {
					h[i].Text = strings.TrimSuffix(h[i].Text, "\r")
				}
			}
		}
	}
	return d
}

func exactDiff(c model.Change, contextLines int) model.Diff {
	d := model.Diff{
		Path: c.Path, Created: !c.Before.Exists && c.After.Exists, Deleted: c.Before.Exists && !c.After.Exists,
		SizeBefore: len(c.Before.Text), SizeAfter: len(c.After.Text), Hunks: []model.Hunk{},
	}
	if text := cmp.Or(c.After.Text, c.Before.Text); strings.HasPrefix(text, "#!") {
		d.Shebang, _, _ = strings.Cut(text, "\n")
	}
	before, after := splitLines(c.Before.Text), splitLines(c.After.Text)
	oldBlocks, newBlocks := blocks(before), blocks(after)
	contextLines = min(max(contextLines, 0), len(before))

	var h model.Hunk
	i, j := 0, 0
	add := func(text string, line model.DiffLine) {
		body, terminated := strings.CutSuffix(text, "\n")
		line.Text, line.Unterminated = body, !terminated
		h = append(h, line)
	}
	keepUntil := func(end int) {
		for ; i < min(end, len(before)); i, j = i+1, j+1 {
			add(after[j], model.DiffLine{Old: i + 1, New: j + 1, Block: newBlocks[j]})
		}
	}
	closeHunk := func() {
		if len(h) > 0 {
			keepUntil(i + contextLines)
			d.Hunks, h = append(d.Hunks, h), nil
		}
	}
	for _, e := range compare(before, after) {
		if len(h) == 0 || e.start-i > 2*contextLines {
			closeHunk()
			skipped := max(e.start-contextLines-i, 0)
			i, j = i+skipped, j+skipped
		}
		keepUntil(e.start)
		for ; i < e.end; i++ {
			add(before[i], model.DiffLine{Old: i + 1, Block: oldBlocks[i]})
		}
		for _, line := range e.lines {
			add(line, model.DiffLine{New: j + 1, Block: newBlocks[j]})
			j++
		}
		d.Removed, d.Added = d.Removed+e.end-e.start, d.Added+len(e.lines)
	}
	closeHunk()
	return d
}

// blocks says for each line of a Markdown file which part of it the line is in.
func blocks(lines []string) []model.Block {
	result := make([]model.Block, len(lines))
	block, closer := model.Prose, ""
	for i, line := range lines {
		line = strings.TrimSpace(strings.TrimPrefix(line, bom))
		result[i] = block
		switch {
		case block != model.Prose:
			if strings.HasPrefix(line, closer) && strings.Trim(line, closer[:1]) == "" {
				block = model.Prose
			}
		case i == 0 && line == "---":
			block, closer, result[i] = model.Frontmatter, line, model.Frontmatter
		case strings.HasPrefix(line, "```") && !strings.Contains(strings.TrimLeft(line, "`"), "`") || strings.HasPrefix(line, "~~~"):
			block, result[i] = model.Code, model.Code
			closer = line[:len(line)-len(strings.TrimLeft(line, line[:1]))]
		}
	}
	return result
}

// Unified returns a change as a patch that git and patch accept, or "" if nothing changes.
func Unified(c model.Change) string {
	if c.Before == c.After {
		return ""
	}
	return Format(exactDiff(c, Context))
}

// Format writes a diff in the unified format.
func Format(d model.Diff) string {
	var b strings.Builder
	fmt.Fprintf(&b, "--- %s\n+++ %s\n", headerName("a/"+d.Path, d.Created), headerName("b/"+d.Path, d.Deleted))
	for _, h := range d.Hunks {
		var oldStart, oldCount, newStart, newCount int
		var body strings.Builder
		for _, l := range h {
			op := " "
			if l.IsAdded() {
				op = "+"
			} else {
				oldStart, oldCount = l.Old-oldCount, oldCount+1
			}
			if l.IsRemoved() {
				op = "-"
			} else {
				newStart, newCount = l.New-newCount, newCount+1
			}
			body.WriteString(op + l.Text + "\n")
			if l.Unterminated {
				body.WriteString("\\ No newline at end of file\n")
			}
		}
		fmt.Fprintf(&b, "@@ -%d,%d +%d,%d @@\n%s", oldStart, oldCount, newStart, newCount, body.String())
	}
	return b.String()
}

func headerName(name string, absent bool) string {
	switch {
	case absent:
		return "/dev/null"
	case strings.ContainsAny(name, "\"\\\t\n"):
		return strconv.Quote(name)
	case strings.Contains(name, " "):
		return name + "\t" // how git tells patch where such a name ends
	}
	return name
}

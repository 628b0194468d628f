package patch

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
)

const bom = "\ufeff"

// Result is a diff's one certain result.
type Result struct {
	After model.Content
	// Repairs names what was irregular about the diff.
	Repairs []string
}

// Apply applies a unified diff for the file target to before. It repairs the faults that models make, as long as
// exactly one result is possible. Every added line is used, and bytes that the diff does not touch stay as they are.
func Apply(before model.Content, target, diff string) (Result, error) {
	if body, found := strings.CutPrefix(diff, replaceHeader); found {
		return replace(before, body)
	}
	s, err := parse(diff, target)
	if err != nil {
		return Result{}, err
	}
	switch {
	case s.creates && before.Exists:
		return Result{}, errors.New("the diff creates the file, but it exists already")
	case s.deletes && !before.Exists:
		return Result{}, errors.New("the diff deletes the file, but it does not exist")
	case s.deletes && len(s.hunks) == 0:
		return Result{Repairs: s.repairs}, nil
	case !before.Exists:
		if err := s.asCreation(); err != nil {
			return Result{}, err
		}
	}

	text, err := s.applyTo(before.Text)
	switch {
	case err != nil:
		return Result{}, err
	case s.deletes && text != "" && text != bom:
		return Result{}, errors.New("the diff deletes the file, but the file has lines that the diff does not list")
	case s.deletes:
		return Result{Repairs: s.repairs}, nil
	case text == before.Text:
		return Result{}, errors.New("the diff changes nothing")
	}
	return Result{model.Present(text), s.repairs}, nil
}

// asCreation checks that the diff only adds. With no file to be context of, an empty line is one that lost its "+".
func (s *script) asCreation() error {
	for _, h := range s.hunks {
		for i, l := range h.lines {
			if l.op == ' ' && l.text == "" {
				h.lines[i].op, h.oldLines = '+', h.oldLines-1
			} else if l.op != '+' {
				return fmt.Errorf("the file does not exist, but the diff expects it to have the line %s", quote(l.text))
			}
		}
	}
	return nil
}

func (s *script) applyTo(text string) (string, error) {
	// A byte-order mark stays first in the file, unless the diff knows of it and says otherwise.
	mark := ""
	if strings.HasPrefix(text, bom) && !s.quotesMark() {
		mark, text = bom, text[len(bom):]
	}
	lines := splitLines(text)
	places, err := s.place(lines)
	if err != nil {
		return "", err
	}

	eol := lineEnd(text)
	terminated := strings.Count(text, "\n")
	var edits []edit
	endGiven := false // the diff spells out the last byte of the file
	for i, h := range s.hunks {
		// A hunk that matched a line end byte for byte knows which the file has. Any other gets the file's.
		p := places[i]
		verbatim := p.repair == "" && (eol == "\n" || h.oldLines > 0 && p.starts[0] < terminated)
		edits = append(edits, h.edits(p.starts[0], verbatim, eol)...)
		last := h.lines[len(h.lines)-1]
		endGiven = endGiven || verbatim && last.op == '+' && last.unterminated
	}
	sortEdits(edits)
	for i := 1; i < len(edits); i++ {
		if edits[i].start < edits[i-1].end {
			return "", fmt.Errorf("two hunks change line %d", edits[i].start+1)
		}
	}

	unterminated := text != "" && !strings.HasSuffix(text, "\n")
	if unterminated {
		lines[len(lines)-1] += eol
	}
	result := strings.Join(splice(lines, edits), "")
	if s.endsUnterminated(unterminated, len(lines), edits, places) {
		result = strings.TrimSuffix(result, "\n")
		if eol == "\r\n" && !endGiven {
			result = strings.TrimSuffix(result, "\r")
		}
	}
	return mark + result, nil
}

func (s *script) quotesMark() bool {
	return slices.ContainsFunc(s.hunks, func(h *hunk) bool {
		first := slices.IndexFunc(h.lines, func(l hunkLine) bool { return l.op != '+' })
		return h.start <= 1 && first >= 0 && strings.HasPrefix(h.lines[first].text, bom)
	})
}

// edits returns what the hunk does from the line at on. Added lines end in eol, unless they are taken verbatim.
func (h *hunk) edits(at int, verbatim bool, eol string) []edit {
	var edits []edit
	for _, l := range h.lines {
		if l.op == ' ' {
			at++
			continue
		}
		if len(edits) == 0 || edits[len(edits)-1].end != at {
			edits = append(edits, edit{start: at, end: at})
		}
		switch e := &edits[len(edits)-1]; {
		case l.op == '-':
			at++
			e.end = at
		case verbatim:
			e.lines = append(e.lines, l.text+"\n")
		default:
			e.lines = append(e.lines, strings.TrimSuffix(l.text, "\r")+eol)
		}
	}
	return edits
}

// endsUnterminated decides whether the result lacks a last newline: as the diff says, or else as the file did.
func (s *script) endsUnterminated(was bool, lineCount int, edits []edit, places []placement) bool {
	if len(edits) == 0 || edits[len(edits)-1].end < lineCount {
		return was
	}
	if len(edits[len(edits)-1].lines) == 0 {
		return false // the new last line is untouched, newline and all
	}
	var oldMarked, newMarked bool
	for i, h := range s.hunks {
		if places[i].starts[0]+h.oldLines < lineCount {
			continue
		}
		for _, l := range h.lines {
			switch l.op {
			case '+':
				newMarked = l.unterminated
			case '-':
				oldMarked = l.unterminated
			}
		}
	}
	return newMarked || was && !oldMarked
}

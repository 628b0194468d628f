package pager

import (
	"maps"
	"regexp"
	"slices"

	"github.com/refine-tui/refine-tui/model/visible"
	"github.com/refine-tui/refine-tui/ui/internal/keys"
)

// Asker is how a pager asks what to search for, and says that it is not there.
type Asker interface {
	Ask(label, initial string, answered func(string))
	Warn(text string)
}

// Keys binds the keys that jump within the text.
func (p *Pager) Keys(user Asker) keys.Table {
	find := func(step int) func() {
		return func() {
			if !p.find(step) {
				user.Warn("Not found.")
			}
		}
	}
	search := func(text string) {
		p.sought = nil
		if text != "" {
			p.sought = regexp.MustCompile("(?i)" + regexp.QuoteMeta(visible.Line(text)))
			find(1)()
		}
	}
	unsought := keys.When(p.sought == nil, "nothing is searched for; / searches")
	return keys.Table{
		keys.New(keys.Moving, "]", "next hunk or section", func() { p.jump(1) }),
		keys.New(keys.Moving, "[", "previous hunk or section", func() { p.jump(-1) }),
		keys.New(keys.Prompting, "/", "search the text", func() { user.Ask("/", "", search) }),
		keys.New(keys.Moving, "n", "next match", find(1)).Unless(unsought),
		keys.New(keys.Moving, "N", "previous match", find(-1)).Unless(unsought),
	}
}

func (p *Pager) jump(step int) {
	for r := p.top + step; r >= 0 && r < len(p.rows); r += step {
		if r == 0 || p.lines[p.rows[r].line].firstRow == r && p.lines[p.rows[r].line].Stop {
			p.Move(r - p.top)
			return
		}
	}
}

// hitsIn returns the hits in and around a part of a line, which as a whole may be megabytes long.
func (p *Pager) hitsIn(l *line, at part) []Mark {
	if p.sought == nil || !at.held {
		return nil
	}
	reach := 2 * len(p.sought.String())
	from := max(at.from-reach, 0)
	var hits []Mark
	for _, hit := range p.sought.FindAllStringIndex(l.Text[from:min(at.to+reach, len(l.Text))], -1) {
		hits = append(hits, Mark{from + hit[0], from + hit[1], p.theme.Match})
	}
	return hits
}

// find scrolls to the next row on which a hit starts, going round at the ends.
func (p *Pager) find(step int) bool {
	startsIn := func(l *line, at part) bool {
		return slices.ContainsFunc(p.hitsIn(l, at), func(m Mark) bool { return at.from <= m.From && m.From < at.to })
	}
	for n := 1; n <= len(p.rows); n++ {
		at := (p.hit + n*step + 2*len(p.rows)) % len(p.rows)
		if r, l := p.rows[at], &p.lines[p.rows[at].line]; startsIn(l, r.left) || startsIn(l.beside, r.right) {
			p.Move(at - p.height/4 - p.top)
			p.hit = at
			return true
		}
	}
	return false
}

// NextFlagged scrolls to the flagged line whose turn is next, and after the last to the first.
func (p *Pager) NextFlagged() {
	rows := map[int]int{}
	for _, l := range p.lines {
		if l.Flag > 0 {
			rows[l.Flag] = l.firstRow
		}
	}
	flags := slices.Sorted(maps.Keys(rows))
	if len(flags) == 0 {
		return
	}
	next, _ := slices.BinarySearch(flags, p.flag+1)
	p.flag = flags[next%len(flags)]
	p.Move(rows[p.flag] - p.height/4 - p.top)
}

package index

import (
	"cmp"
	"slices"
	"time"

	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/query"
)

const (
	// timeSlice is how long one call of Select searches.
	timeSlice = 50 * time.Millisecond
	// keptSearches is how many queries keep their work, so that going back to one is at once.
	keptSearches = 3
)

// search is a query and how far it has come.
type search struct {
	text  string
	query query.Query
	ed    *edition
	// matches is in the order of time. Selections share it, so it is appended to or replaced, but never changed.
	matches []uint32
	// next is the first entry not yet judged. retired and repeats are how many of each it has allowed for.
	next             uint32
	retired, repeats int
	// waiting holds the entries that a failure would change the answer for, should it recur.
	waiting []uint32
}

// Select returns the turns that match a query, oldest first, among those indexed so far.
// A long search returns what it has after about 50 ms, and goes on when it is called again.
func (x *Index) Select(text string) (*Selection, error) {
	x.searching.Lock()
	defer x.searching.Unlock()
	ed := x.edition()
	x.searches = slices.DeleteFunc(x.searches, func(s *search) bool { return s.ed != ed })
	s := &search{text: text, ed: ed}
	if i := slices.IndexFunc(x.searches, func(s *search) bool { return s.text == text }); i >= 0 {
		s = x.searches[i]
		x.searches = slices.Delete(x.searches, i, i+1)
	} else {
		var err error
		if s.query, err = query.Parse(text, time.Now()); err != nil {
			return nil, err
		}
	}
	x.searches = append(slices.Delete(x.searches, 0, max(0, len(x.searches)+1-keptSearches)), s)

	l := ed.loader()
	defer l.close()
	s.advance(l)
	return &Selection{ed: ed, tables: l.tables, ids: slices.Clip(s.matches), complete: s.next == l.count}, nil
}

func (s *search) advance(l *loader) {
	var facts query.Facts
	var text lazyText
	matches := func(e *entry, repeated bool) bool {
		facts, text = l.facts(e), lazyText{loader: l, entry: e}
		facts.Lesson = facts.Lesson || repeated
		return s.query.Match(&facts, &text)
	}
	var gained, lost []uint32

	s.ed.mu.RLock()
	repeats := s.ed.repeated.Repeats
	s.ed.mu.RUnlock()
	if repeats != s.repeats {
		s.repeats = repeats
		s.waiting = slices.DeleteFunc(s.waiting, func(id uint32) bool {
			switch e := l.entry(id); {
			case !s.ed.hasRepeatedFailure(e):
				return false
			case matches(e, true):
				gained = append(gained, id)
			default:
				lost = append(lost, id)
			}
			return true
		})
	}

	for deadline := time.Now().Add(timeSlice); s.next < l.count; s.next++ {
		if (s.query.ReadsText() || s.next%1024 == 0) && time.Now().After(deadline) {
			break
		}
		e := l.entry(s.next)
		open := s.query.AsksForLessons() && l.shapes[e.shape].failures > 0 && !l.shapes[e.shape].Lesson
		repeated := open && s.ed.hasRepeatedFailure(e)
		match := matches(e, repeated)
		if match {
			gained = append(gained, s.next)
		}
		if open && !repeated && match != matches(e, true) {
			s.waiting = append(s.waiting, s.next)
		}
	}

	// An entry that has not been judged yet is struck out in a later call.
	for ; s.retired < len(l.retired); s.retired++ {
		if l.retired[s.retired] >= s.next {
			break
		}
		lost = append(lost, l.retired[s.retired])
	}
	s.update(&l.tables, gained, lost)
}

func (s *search) update(t *tables, gained, lost []uint32) {
	inOrder := func(a, b uint32) int {
		x, y := t.entry(a), t.entry(b)
		if x.at != y.at {
			return cmp.Compare(x.at, y.at)
		}
		return cmp.Or(cmp.Compare(x.source, y.source), cmp.Compare(x.start, y.start))
	}
	if len(lost) > 0 {
		slices.Sort(lost)
		isLost := func(id uint32) bool { _, found := slices.BinarySearch(lost, id); return found }
		s.matches = slices.DeleteFunc(slices.Clone(s.matches), isLost)
		gained, s.waiting = slices.DeleteFunc(gained, isLost), slices.DeleteFunc(s.waiting, isLost)
	}
	slices.SortFunc(gained, inOrder)
	old := s.matches
	if len(gained) == 0 || len(old) == 0 || inOrder(old[len(old)-1], gained[0]) <= 0 {
		s.matches = append(s.matches, gained...)
		return
	}
	s.matches = make([]uint32, 0, len(old)+len(gained))
	for _, id := range gained {
		before, _ := slices.BinarySearchFunc(old, id, inOrder)
		s.matches, old = append(append(s.matches, old[:before]...), id), old[before:]
	}
	s.matches = append(s.matches, old...)
}

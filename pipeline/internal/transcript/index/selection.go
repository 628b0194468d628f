package index

import (
	"fmt"
	"path/filepath"
	"slices"
	"sort"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
)

// Selection is the turns that matched a query at one moment, oldest first. Only Rows and Turn do I/O.
type Selection struct {
	ed *edition
	tables
	ids      []uint32
	complete bool
}

func (s *Selection) at(i int) *entry { return s.entry(s.ids[i]) }

// Len returns the number of turns.
func (s *Selection) Len() int { return len(s.ids) }

// Complete reports whether the search got through all that was indexed.
func (s *Selection) Complete() bool { return s.complete }

// Ref says where turn i lies.
func (s *Selection) Ref(i int) model.TurnRef {
	return model.TurnRef{File: s.sources[s.at(i).source].path, Line: int(s.at(i).line)}
}

func samePath(a, b string) bool {
	if a == b || filepath.Base(a) != filepath.Base(b) {
		return a == b
	}
	a, _ = filepath.Abs(a)
	b, _ = filepath.Abs(b)
	return a == b
}

// IndexOf returns the turn that holds a line, whichever of its lines that is.
func (s *Selection) IndexOf(file string, line int) (int, bool) {
	src := slices.IndexFunc(s.sources, func(src *source) bool { return samePath(src.path, file) })
	found := -1
	for i := range s.ids {
		// A late result makes turns overlap; the later one then has the line.
		e := s.at(i)
		holdsLine := int(e.source) == src && int(e.line) <= line && line <= int(e.lastLine)
		if holdsLine && (found < 0 || e.line > s.at(found).line) {
			found = i
		}
	}
	return max(found, 0), found >= 0
}

func (s *Selection) next(from, step int, wanted func(*entry) bool) (int, bool) {
	for i := from + step; step != 0 && 0 <= i && i < len(s.ids); i += step {
		if wanted(s.at(i)) {
			return i, true
		}
	}
	return from, false
}

// isProblem covers lessons too, since each comes of a step that went wrong.
func (s *Selection) isProblem(e *entry) bool { return s.shapes[e.shape].HasProblem() }

// NextProblem returns the nearest turn after from, or with a step of -1 before it, that has a problem or a lesson.
func (s *Selection) NextProblem(from, step int) (int, bool) { return s.next(from, step, s.isProblem) }

// NextInThread returns the nearest turn after from, or with a step of -1 before it, that is in the same thread.
func (s *Selection) NextInThread(from, step int) (int, bool) {
	if from < 0 || from >= len(s.ids) {
		return from, false
	}
	here := s.at(from)
	return s.next(from, step, func(e *entry) bool {
		return e.thread == here.thread && s.shapes[e.shape].Channel == s.shapes[here.shape].Channel
	})
}

// Activity counts turns, and those with a problem, in equal stretches of time.
type Activity struct {
	From, To        time.Time
	Turns, Problems []int
}

// Activity counts the turns that have a time. Without any, From and To are zero.
func (s *Selection) Activity(buckets int) Activity {
	a := Activity{Turns: make([]int, max(buckets, 0)), Problems: make([]int, max(buckets, 0))}
	isDated := func(e *entry) bool { return s.shapes[e.shape].dated }
	first, ok := s.next(-1, 1, isDated)
	if !ok || buckets <= 0 {
		return a
	}
	last, _ := s.next(len(s.ids), -1, isDated)
	from, to := s.at(first).at, s.at(last).at
	a.From, a.To = time.UnixMicro(from), time.UnixMicro(to)
	problems := make([]bool, len(s.shapes))
	for i := range s.shapes {
		problems[i] = s.shapes[i].HasProblem()
	}
	width := (to-from)/int64(buckets) + 1
	for bucket, i := 0, first; bucket < buckets; bucket++ {
		end := sort.Search(last+1, func(j int) bool { return s.at(j).at >= from+int64(bucket+1)*width })
		for ; i < end; i++ {
			if e := s.at(i); isDated(e) {
				a.Turns[bucket]++
				if problems[e.shape] {
					a.Problems[bucket]++
				}
			}
		}
	}
	return a
}

// Rows returns the turns from from up to to, as far as there are any, with only what a list shows of them.
func (s *Selection) Rows(from, to int) ([]model.Turn, error) {
	l := &loader{ed: s.ed, tables: s.tables}
	defer l.close()
	var rows []model.Turn
	for i := max(from, 0); i < min(to, len(s.ids)); i++ {
		t, err := l.withLessons(s.at(i), logline.Brief)
		if err != nil {
			return nil, err
		}
		rows = append(rows, transcript.MaskedRow(t))
	}
	return rows, nil
}

// Turn returns turn i whole. Only huge texts are cut, and say so.
func (s *Selection) Turn(i int) (model.Turn, error) {
	const limit = 30_000
	if i < 0 || i >= len(s.ids) {
		return model.Turn{}, fmt.Errorf("there is no turn %d among %d", i, len(s.ids))
	}
	l := &loader{ed: s.ed, tables: s.tables}
	defer l.close()
	t, err := l.withLessons(s.at(i), logline.Full)
	return transcript.Masked(t, limit), err
}

package query

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/jsonline"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
)

// Facts is all that a query asks of a turn, but for its text.
type Facts struct {
	Traits
	At     time.Time
	Thread uint64
}

// Traits is the part of Facts that many turns share. Its names are in lower case.
type Traits struct {
	Host, Channel string
	// Tools and Skills are sets, with a separator on both sides of each name.
	Tools, Skills string
	Lesson        bool
	kinds         uint8
}

const separator = "\x00"

// FactsOf returns the facts of a turn.
func FactsOf(t *model.Turn) Facts {
	f := Facts{Traits{Host: lower(t.Host), Channel: lower(t.Channel), Lesson: len(t.Lessons) > 0}, t.At, logline.Hash(t.Thread)}
	tools, skills := make([]string, 0, 16), slices.Clone(t.Skills)
	for i := range t.Steps {
		step := &t.Steps[i]
		f.kinds |= bitOf(step.Disposition.Kind())
		if !slices.Contains(tools, step.Tool) {
			tools = append(tools, step.Tool)
		}
		if step.Skill != "" {
			skills = append(skills, step.Skill)
		}
	}
	f.Tools, f.Skills = setOf(tools), setOf(skills)
	return f
}

func setOf(names []string) string {
	if len(names) == 0 {
		return ""
	}
	slices.Sort(names)
	set := append(make([]byte, 0, 128), separator...)
	for _, name := range slices.Compact(names) {
		set = append(append(set, name...), separator...)
	}
	return lower(string(set))
}

func bitOf(kind model.Disposition) uint8 {
	switch kind {
	case model.Ran:
		return 1 << 0
	case model.Failed:
		return 1 << 1
	case model.Denied:
		return 1 << 2
	case model.Blocked:
		return 1 << 3
	case model.Parked:
		return 1 << 4
	default:
		return 1 << 5
	}
}

// HasProblem reports whether a step did not go as the agent meant.
func (t Traits) HasProblem() bool { return t.kinds&^(bitOf(model.Ran)|bitOf(model.Unknown)) != 0 }

// Text gives a query the text of a turn, when the facts have not settled the matter.
type Text interface {
	// Raw returns the lines that hold the turn, or nil if it is no quicker than Turn.
	Raw() []byte
	Turn() *model.Turn
}

// Match reports whether a turn matches.
func (q Query) Match(f *Facts, text Text) bool {
	return q.clauses == nil || slices.ContainsFunc(q.clauses, func(clause []term) bool {
		for i := range clause {
			if t := &clause[i]; t.match(f, text) == t.not {
				return false
			}
		}
		return true
	})
}

func (t *term) match(f *Facts, text Text) bool {
	if t.holds != nil {
		return t.holds(f)
	}
	if raw := text.Raw(); raw != nil && !t.mayBeIn(raw) {
		return false
	}
	turn := text.Turn()
	has := func(s string) bool {
		// Most texts lack even the needle, which is far quicker to seek than they are to lower.
		if t.needles != nil && t.needles[0].index([]byte(s)) < 0 {
			return false
		}
		if t.inSecretsToo {
			return strings.Contains(lower(s), t.word)
		}
		s = strings.ToValidUTF8(s, "\uFFFD")
		return scrub.Shows(s, lower(s), t.word)
	}
	said := func(r model.Remark) bool { return has(r.Text) }
	if slices.ContainsFunc(turn.Remarks, said) || slices.ContainsFunc(turn.Notes, said) || has(turn.Error) {
		return true
	}
	return has(turn.Request) || has(turn.Answer) || slices.ContainsFunc(turn.Steps, func(s model.Step) bool {
		return has(s.Summary) || has(s.Result) || has(s.Words) || has(jsonline.Unescape([]byte(s.Args)))
	})
}

// lower is strings.ToLower, except that every character keeps its size. A needle can then be sought in bytes,
// and a hit is at the same offset in both texts.
func lower(s string) string {
	if utf8.RuneCountInString(s) == len(s) {
		return strings.ToLower(s)
	}
	return strings.Map(func(r rune) rune {
		if small := unicode.ToLower(r); utf8.RuneLen(small) == utf8.RuneLen(r) {
			return small
		}
		return r
	}, s)
}

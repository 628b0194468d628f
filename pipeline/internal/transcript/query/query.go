// Package query parses the filter of the logs and says which turns it matches.
package query

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/shmobster"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
)

// Query matches the turns for which every term of one of its clauses holds. The zero Query matches all.
type Query struct {
	clauses        [][]term
	words, lessons bool
}

// term is a word, or else a test of the facts.
type term struct {
	not   bool
	word  string
	holds func(*Facts) bool
	// A captured line can hold the term only if it has one of these, if there are any.
	needles []needle
	// inSecretsToo marks a word of the program's own. One that was typed never matches inside a secret.
	inSecretsToo bool
}

// MatchesAll reports whether the query has no term.
func (q Query) MatchesAll() bool { return q.clauses == nil }

// ReadsText reports whether matching may need the turn itself, and not only its Facts.
func (q Query) ReadsText() bool { return q.words }

// AsksForLessons reports whether matching needs Facts.Lesson.
func (q Query) AsksForLessons() bool { return q.lessons }

// Any returns the query that matches what any of those given does. Given none, it matches all.
func Any(queries ...Query) Query {
	var all Query
	for _, q := range queries {
		if q.clauses == nil {
			return Query{}
		}
		all = Query{append(all.clauses, q.clauses...), all.words || q.words, all.lessons || q.lessons}
	}
	return all
}

// Phrase returns the query for a text exactly as it is, whatever characters it has.
// It matches inside secrets too, and so is not for text that a person or a model searches for.
func Phrase(text string) Query {
	t := wordTerm(text)
	t.inSecretsToo = true
	return Query{clauses: [][]term{{t}}, words: true}
}

// A quote that is still open runs to the end, so that a query is good while it is being typed.
var termPattern = regexp.MustCompile(`(-?)(?:([A-Za-z]+):)?(?:["“]([^"”]*)["”]?|(\S*))`)

// Parse parses a filter. Ages count back from now, and dates are in its time zone.
func Parse(text string, now time.Time) (Query, error) {
	var q Query
	var clause []term
	for _, m := range termPattern.FindAllStringSubmatch(text, -1) {
		whole, not, key, value := m[0], m[1] != "", strings.ToLower(m[2]), cmp.Or(m[3], m[4])
		var t term
		var err error
		switch {
		case key == "" && value == "":
			continue
		case key == "" && not && strings.HasPrefix(m[4], "-"): // a flag, such as --force
			t, not = wordTerm(whole), false
		case key == "":
			t = wordTerm(value)
		default:
			t, err = keyTerm(key, value, now)
			if errors.Is(err, errUnknownKey) && (value == "" || value[0] == '/' || value[0] == ':') { // error:, https://…, std::vector
				t, err = wordTerm(m[2]+":"+value), nil
			}
		}
		if err != nil {
			return Query{}, fmt.Errorf("“%s”: %w", whole, err)
		}
		t.not = not
		clause = append(clause, t)
		q.words = q.words || t.holds == nil
		q.lessons = q.lessons || key == "is" && strings.EqualFold(value, "lesson")
	}
	if clause != nil {
		// Words come last, since they cost a read.
		slices.SortStableFunc(clause, func(a, b term) int { return min(len(a.word), 1) - min(len(b.word), 1) })
		q.clauses = [][]term{clause}
	}
	return q, nil
}

func wordTerm(word string) term { return term{word: lower(word), needles: needlesIn(word)} }

var errUnknownKey = errors.New("the filter knows is:, tool:, skill:, channel:, thread:, since: and until:; to find this text, put it in quotes")

func keyTerm(key, value string, now time.Time) (term, error) {
	name := lower(value)
	t := term{needles: needlesIn(value)}
	switch key {
	case "is":
		return isTerm(name)
	case "since", "until":
		return timeTerm(key == "since", value, now)
	case "tool":
		item := separator + name + separator
		t.holds = func(f *Facts) bool { return strings.Contains(f.Tools, item) }
	case "skill":
		item, inPlugin := separator+name+separator, ":"+name+separator
		t.holds = func(f *Facts) bool { return strings.Contains(f.Skills, item) || strings.Contains(f.Skills, inPlugin) }
	case "channel":
		t.holds = func(f *Facts) bool { return f.Channel == name || f.Host == name }
		if name == shmobster.ID { // which its lines do not say
			t.needles = nil
		}
	case "thread":
		thread := logline.Hash(value)
		t.holds = func(f *Facts) bool { return f.Thread == thread }
	default:
		return term{}, errUnknownKey
	}
	if value == "" {
		return term{}, errors.New("a name must follow")
	}
	return t, nil
}

func isTerm(value string) (term, error) {
	var spellings []string
	switch model.Disposition(value) {
	case "lesson":
		return term{holds: func(f *Facts) bool { return f.Lesson }}, nil
	case "problem":
		return term{holds: func(f *Facts) bool { return f.HasProblem() }}, nil
	case model.Ran, model.Unknown:
	case model.Failed:
		spellings = []string{`failed"`, `"error"`}
	case model.Denied:
		spellings = []string{`"denied"`}
	case model.Blocked:
		spellings = []string{`"blocked"`, `"refused"`}
	case model.Parked:
		spellings = []string{`"parked"`, `"refused by`}
	default:
		return term{}, errors.New("is: takes ran, failed, denied, blocked, parked, unknown, problem or lesson")
	}
	kind := bitOf(model.Disposition(value))
	t := term{holds: func(f *Facts) bool { return f.kinds&kind != 0 }}
	for _, s := range spellings {
		t.needles = append(t.needles, newNeedle(s))
	}
	return t, nil
}

// timeTerm includes the whole of the day, minute or second that is named. A turn without a time is outside every range.
func timeTerm(since bool, value string, now time.Time) (term, error) {
	from, to, ok := period(value, now)
	switch {
	case !ok:
		return term{}, errors.New("give a date (2026-10-01), a time (2026-10-01T09:30 or 09:30), today, yesterday, or an age (30m, 2h, 7d, 4w)")
	case since:
		return term{holds: func(f *Facts) bool { return !f.At.IsZero() && !f.At.Before(from) }}, nil
	}
	return term{holds: func(f *Facts) bool { return !f.At.IsZero() && f.At.Before(to) }}, nil
}

func period(value string, now time.Time) (from, to time.Time, ok bool) {
	const day = 24 * time.Hour
	value = strings.ToUpper(value)
	switch {
	case value == "TODAY":
		value = now.Format(time.DateOnly)
	case value == "YESTERDAY":
		value = now.AddDate(0, 0, -1).Format(time.DateOnly)
	case strings.Contains(value, ":") && !strings.Contains(value, "-"):
		value = now.Format(time.DateOnly) + "T" + value
	}
	if at, err := time.ParseInLocation(time.DateOnly, value, now.Location()); err == nil {
		return at, at.AddDate(0, 0, 1), true
	}
	for layout, length := range map[string]time.Duration{
		"15:04": time.Minute, "15:04Z07:00": time.Minute, "15:04:05": time.Second, "15:04:05Z07:00": time.Second,
	} {
		if at, err := time.ParseInLocation("2006-01-02T"+layout, strings.Replace(value, " ", "T", 1), now.Location()); err == nil {
			return at, at.Add(length), true
		}
	}
	age, err := time.ParseDuration(strings.ToLower(value))
	for unit, length := range map[string]time.Duration{"D": day, "W": 7 * day} {
		if count, found := strings.CutSuffix(value, unit); found {
			var n uint64
			n, err = strconv.ParseUint(count, 10, 13) // more would overflow
			age = time.Duration(n) * length
		}
	}
	return now.Add(-age), now.Add(-age), err == nil && age >= 0
}

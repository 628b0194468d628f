// Package filter narrows and groups a queue by target, state and age.
package filter

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

// Facts is what a run or a proposal is filtered by.
type Facts struct {
	Name, State string
	Targets     []string
	At          time.Time
}

// Filter is a query and a grouping. The zero Filter keeps everything, in its order.
type Filter struct {
	Query string
	By    Grouping
	terms []func(Facts) bool
}

// Grouping is what entries are grouped by.
type Grouping string

// The groupings.
const (
	ByTarget Grouping = "target"
	ByState  Grouping = "state"
	ByAge    Grouping = "age"
)

// Regroup takes the next of some groupings, and after the last, none.
func (f *Filter) Regroup(among ...Grouping) { f.By = append(among, "")[slices.Index(among, f.By)+1] }

// Set sets the query, unless it has a fault.
func (f *Filter) Set(query string) error {
	var terms []func(Facts) bool
	for word := range strings.FieldsSeq(strings.ToLower(query)) {
		word, negated := strings.CutPrefix(word, "-")
		holds, err := termOf(word)
		if err != nil {
			return err
		}
		terms = append(terms, func(facts Facts) bool { return holds(facts) != negated })
	}
	f.Query, f.terms = query, terms
	return nil
}

func termOf(word string) (func(Facts) bool, error) {
	has := func(part string, texts ...string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(strings.ToLower(text), part) })
	}
	switch key, value, keyed := strings.Cut(word, ":"); {
	case !keyed:
		return func(f Facts) bool { return has(word, f.Name, f.State) || has(word, f.Targets...) }, nil
	case key == "target":
		return func(f Facts) bool { return has(value, f.Targets...) }, nil
	case key == "state" || key == "is":
		return func(f Facts) bool { return strings.Contains(" "+f.State, " "+value) }, nil
	case key == "older" || key == "newer":
		units := map[string]time.Duration{"m": time.Minute, "h": time.Hour, "d": day, "w": 7 * day}
		digits := strings.TrimRight(value, "mhdw")
		n, err := strconv.ParseUint(digits, 10, 14)
		unit := units[value[len(digits):]]
		if err != nil || unit == 0 {
			return nil, fmt.Errorf("%s needs an age, such as 30m, 2h, 7d or 4w", word)
		}
		return func(f Facts) bool { return time.Since(f.At) > time.Duration(n)*unit == (key == "older") }, nil
	}
	return nil, fmt.Errorf("there is no filter %s; use target:, state:, older:, newer: or words", word)
}

// Entry is an index that the filter kept. The first of a group has its heading.
type Entry struct {
	Index   int
	Heading string
}

// Apply returns the entries that pass, and the one that is to stay whatever the filter says, or -1.
// Groups come in the order of their first entries.
func (f *Filter) Apply(count int, factsOf func(i int) Facts, stays int) []Entry {
	var names []string
	groups := map[string][]Entry{}
	for i := range count {
		facts := factsOf(i)
		if i != stays && slices.ContainsFunc(f.terms, func(holds func(Facts) bool) bool { return !holds(facts) }) {
			continue
		}
		name := f.groupOf(facts)
		if groups[name] == nil {
			names = append(names, name)
		}
		groups[name] = append(groups[name], Entry{Index: i})
	}
	var entries []Entry
	for _, name := range names {
		if f.By != "" {
			groups[name][0].Heading = fmt.Sprintf("%s (%d)", name, len(groups[name]))
		}
		entries = append(entries, groups[name]...)
	}
	return entries
}

func (f *Filter) groupOf(facts Facts) string {
	switch age := time.Since(facts.At); {
	case f.By == ByTarget && len(facts.Targets) > 1:
		return "several files"
	case f.By == ByTarget:
		return cmp.Or(strings.Join(facts.Targets, ""), "no file")
	case f.By == ByState:
		return facts.State
	case f.By != ByAge:
		return ""
	case age < day:
		return "the last day"
	case age < 7*day:
		return "the last week"
	case age < 30*day:
		return "the last month"
	}
	return "older"
}

// String says how the filter is set, or is empty.
func (f *Filter) String() string {
	if f.By == "" {
		return f.Query
	}
	return strings.TrimSpace(f.Query + " by " + string(f.By))
}

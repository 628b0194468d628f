package recheck

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
)

// A skill is unused only if the logs had this much chance to show a use, and none was this recent.
const (
	leastTurns = 100
	leastSpan  = 21 * day
	recentUse  = 90 * day
)

// Usage is when the logs have turns, and when they load each skill.
type Usage struct {
	turns map[string][]int64 // by place, in Unix seconds
	last  map[string]time.Time
}

// NewUsage returns the Usage of no logs.
func NewUsage() Usage { return Usage{map[string][]int64{}, map[string]time.Time{}} }

// AddTurn counts a turn as a chance to use the skills of its channel and of its host.
func (u Usage) AddTurn(t *model.Turn) {
	if t.At.IsZero() {
		return
	}
	for _, place := range slices.Compact([]string{t.Channel, t.Host}) {
		u.turns[place] = append(u.turns[place], t.At.Unix())
	}
}

// AddUse notes that a skill was loaded. A use without a time may have been today's.
func (u Usage) AddUse(name string, at time.Time) {
	if at.IsZero() {
		at = time.Now()
	}
	name = name[strings.LastIndex(name, ":")+1:]
	if at.After(u.last[name]) {
		u.last[name] = at
	}
}

// Sort must come between the last turn and the first question.
func (u Usage) Sort() {
	for _, times := range u.turns {
		slices.Sort(times)
	}
}

// Names returns what logs may call a skill.
func Names(s model.Skill) []string {
	if s.Kind != "skill" {
		return []string{s.Name}
	}
	return slices.Compact([]string{s.Name, filepath.Base(filepath.Dir(s.Path))})
}

// Preloaded returns the names of the skills that some agent starts with. Logs show no use of those.
func Preloaded(definitions []model.Skill) map[string]bool {
	names := map[string]bool{}
	for _, d := range definitions {
		for _, name := range d.Preloads {
			names[name] = true
		}
	}
	return names
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// MayBeUnused reports whether any logs could show the skill to be unused.
func (s Skill) MayBeUnused(last Check, now time.Time) bool {
	return len(s.Places) > 0 && !s.Changed.IsZero() && now.Sub(later(s.Changed, last.At)) >= leastSpan
}

// Unused reports a skill that many turns, over weeks, could have loaded and did not.
func (s Skill) Unused(last Check, u Usage) []model.Concern {
	var used time.Time
	for _, name := range Names(s.Skill) {
		used = later(used, u.last[name])
	}
	for _, place := range s.Places {
		from, _ := slices.BinarySearch(u.turns[place], later(later(s.Changed, last.At), used).Unix()+1)
		times := u.turns[place][from:]
		if len(times) < leastTurns {
			continue
		}
		first, end := time.Unix(times[0], 0), time.Unix(times[len(times)-1], 0)
		if end.Sub(first) >= leastSpan && end.Sub(used) >= recentUse {
			return []model.Concern{s.concern(model.Unused, 0, "none of the %d turns in %s from %s to %s loaded it",
				len(times), cmp.Or(hosts.Get(place).Name, place), date(first), date(end))}
		}
	}
	return nil
}

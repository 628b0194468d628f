package lesson

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/refine-tui/refine-tui/model"
)

// Rank returns the lessons in some observations, best first.
func Rank(all []Observation) (found []Found) {
	groups := map[string][]Observation{}
	for _, o := range all {
		groups[o.Key] = append(groups[o.Key], o)
	}
	for key, group := range groups {
		l := model.Lesson{ID: fmt.Sprintf("%.4x", sha256.Sum256([]byte(key))), Kind: group[0].Kind, State: model.LessonOpen}
		l.Title, l.Remedy, l.Wrong = key+" does not exist", "There is no `"+key+"`.", key
		l.Occurrences, l.First, l.Last = len(group), group[0].At, group[len(group)-1].At
		sessions := map[string]bool{}
		for _, o := range group {
			if !sessions[o.Session] && len(l.Examples) < 5 {
				l.Examples = append(l.Examples, o.Example)
			}
			sessions[o.Session] = true
		}
		if l.Sessions = len(sessions); l.Sessions >= 3 {
			found = append(found, Found{l, group})
		}
	}
	slices.SortFunc(found, func(a, b Found) int { return b.Sessions - a.Sessions })
	return found
}

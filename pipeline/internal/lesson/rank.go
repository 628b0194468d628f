package lesson

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
)

// Rank returns the lessons in the evidence, best first.
func (e *Evidence) Rank() []Found {
	// Each further lesson of a kind counts for less, so that the top of the list is not all lint rules.
	const discount = 0.88
	oldestFirst := slices.Clone(e.Observed)
	slices.SortFunc(oldestFirst, byAge)

	var found []Found
	scores := map[string]float64{}
	for _, g := range groupsOf(oldestFirst) {
		f, weight := g.lesson()
		found = append(found, f)
		scores[f.ID] = weight * math.Log2(float64(f.Sessions))
	}
	bestFirst := func(a, b Found) int { return cmp.Or(cmp.Compare(scores[b.ID], scores[a.ID]), cmp.Compare(a.ID, b.ID)) }
	slices.SortFunc(found, bestFirst)
	above := map[model.LessonKind]float64{}
	for _, f := range found {
		scores[f.ID] *= math.Pow(discount, above[f.Kind])
		above[f.Kind]++
	}
	slices.SortFunc(found, bestFirst)
	return found
}

func byAge(a, b *Observation) int {
	if order := a.At.Compare(b.At); order != 0 {
		return order
	}
	return cmp.Or(strings.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), strings.Compare(a.Key, b.Key))
}

// lesson returns the group's lesson, and a weight for how surely an instruction would help.
func (g *group) lesson() (Found, float64) {
	slices.SortFunc(g.members, byAge)
	name := string(g.kind) + " " + g.key
	if g.isLoose {
		name += " *"
	}
	sum := sha256.Sum256([]byte(name))
	f := Found{Observations: g.members, isLoose: g.isLoose, Lesson: model.Lesson{
		ID: fmt.Sprintf("%x", sum[:4]), Kind: g.kind, State: model.LessonOpen,
		Sessions: sessionsIn(g.members), Occurrences: len(g.members), Last: g.members[len(g.members)-1].At,
		Examples: g.examples(),
	}}
	for _, m := range g.members {
		if f.First.IsZero() {
			f.First = m.At
		}
	}
	weight := g.describe(&f.Lesson)
	return f, weight
}

// examples returns the first time in each of the latest sessions, whose logs will be there the longest.
func (g *group) examples() (examples []model.Example) {
	const most = 5
	shown := map[string]bool{}
	for _, m := range g.members {
		if !shown[m.Session] {
			shown[m.Session] = true
			examples = append(examples, m.Example)
		}
	}
	slices.Reverse(examples)
	return slices.Clone(examples[:min(len(examples), most)])
}

package lesson

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/parallel"
)

// Rank returns the lessons in the evidence, best first.
func (e *Evidence) Rank() []Found {
	// Each further lesson of a kind counts for less, so that the top of the list is not all lint rules.
	const discount = 0.88
	oldestFirst := slices.Clone(e.Observed)
	slices.SortFunc(oldestFirst, byAge)

	found := parallel.Map(groupsOf(oldestFirst), (*group).lesson)
	bestFirst := func(a, b Found) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.ID, b.ID)) }
	slices.SortFunc(found, bestFirst)
	above := map[model.LessonKind]float64{}
	for i, f := range found {
		found[i].score *= math.Pow(discount, above[f.Kind])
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

// lesson returns the group's lesson, scored by its sessions and by how surely an instruction would help.
func (g *group) lesson() Found {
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
	f.score = g.describe(&f.Lesson) * math.Log2(float64(f.Sessions))
	return f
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

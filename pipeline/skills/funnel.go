package skills

import (
	"cmp"
	"context"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/forge"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Funnel counts the turns in the root's logs, and then the cards that got to each later stage.
// If only some log could not be read, it returns the stages as well as the error.
func (l *Service) Funnel(ctx context.Context) ([]model.FunnelStage, error) {
	all, cardsErr := l.cards.List()
	_, cardsErr = store.SplitDamage(cardsErr) // listing the cards reports it
	var skills []model.Skill
	var skillsErr error
	if slices.ContainsFunc(all, func(c model.Card) bool { return c.State == model.CardMerged || c.ReadOnly }) {
		skills, skillsErr = l.List() // no other card gets as far as loading
	}
	if err := cmp.Or(cardsErr, skillsErr); err != nil {
		return nil, err
	}
	turns, uses, err := l.logs.Uses(ctx)
	if ctx.Err() != nil {
		return nil, err
	}
	loads := map[string]bool{}
	for _, s := range skills {
		if len(s.Hosts) > 0 && s.Fault == "" || slices.ContainsFunc(s.Channels, func(l model.Loading) bool { return l.Loaded }) {
			loads[s.Name] = true
		}
	}

	stages := []model.FunnelStage{{Stage: "turns", Count: turns}}
	for _, stage := range funnelStages(loads, uses.Skills) {
		count := 0
		for _, c := range all {
			if c.Kind == model.SkillCard && stage.reached(c) {
				count++
			}
		}
		stages = append(stages, model.FunnelStage{Stage: stage.name, Count: count})
	}
	return stages, err
}

type funnelStage struct {
	name    string
	reached func(model.Card) bool
}

func funnelStages(loads map[string]bool, uses map[string]model.Use) []funnelStage {
	// shmobster keeps no record of a merge, but then its skill loads.
	merged := func(c model.Card) bool {
		return c.State == model.CardMerged || c.ReadOnly && c.State == model.CardRequested && loads[forge.Slug(c.Name)]
	}
	loaded := func(c model.Card) bool { return merged(c) && loads[forge.Slug(c.Name)] }
	return []funnelStage{
		{"flags", func(model.Card) bool { return true }},
		{"declined", func(c model.Card) bool { return c.State == model.CardDeclined }},
		{"unanswered", func(c model.Card) bool { return c.State == model.CardOpen }},
		{"requests", func(c model.Card) bool { return c.State == model.CardRequested || c.Request.Branch != "" }},
		{"merged", merged},
		{"loaded", loaded},
		{"used", func(c model.Card) bool { return loaded(c) && uses[forge.Slug(c.Name)].Turns > 0 }},
	}
}

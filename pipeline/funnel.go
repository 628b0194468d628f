package pipeline

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/forge"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// SkillUses counts, by name, the turns of the root's logs that loaded each skill.
// The logs that can be read are counted, whatever the error.
func (w *Workspace) SkillUses(ctx context.Context) (map[string]model.Use, error) {
	_, uses, err := w.countUses(ctx)
	return uses, err
}

func (w *Workspace) countUses(ctx context.Context) (turns int, uses map[string]model.Use, err error) {
	byName := map[string]model.Use{}
	turns, err = w.eachUse(ctx, func(name string, t *model.Turn) {
		use := byName[name]
		if use.Turns++; t.At.After(use.Last) {
			use.Last = t.At
		}
		byName[name] = use
	})
	uses = make(map[string]model.Use, len(byName))
	for name, use := range byName {
		uses[scrub.Mask(name)] = use
	}
	return turns, uses, err
}

// eachUse yields each skill that a turn of the root's logs loaded, and counts the turns that there are.
// A call of our load_skill is no turn, and is a use only if no turn has it too.
func (w *Workspace) eachUse(ctx context.Context, yield func(name string, t *model.Turn)) (turns int, err error) {
	var calls []*model.Turn
	logged := map[string][]loggedLoad{}
	files, err := w.logFiles(nil)
	problems := w.memo.logs.Each(ctx, files, func(t *model.Turn) {
		if t.Host == mcpHost {
			calls = append(calls, t)
			return
		}
		turns++
		for _, name := range skillsLoadedIn(t) {
			yield(name, t)
		}
		for _, step := range t.Steps {
			if step.Skill != "" && strings.HasSuffix(step.Tool, "load_skill") {
				logged[step.Skill] = append(logged[step.Skill], loggedLoad{t.Thread, t.At})
			}
		}
	})
	for _, call := range calls {
		for _, name := range skillsLoadedIn(call) {
			if i := slices.IndexFunc(logged[name], func(l loggedLoad) bool { return l.mayBe(call) }); i >= 0 {
				logged[name] = slices.Delete(logged[name], i, i+1)
			} else {
				yield(name, call)
			}
		}
	}
	return turns, cmp.Or(ctx.Err(), errors.Join(err, errors.Join(problems...)))
}

// loggedLoad is a call of load_skill in a host's own log, with the time of its turn.
type loggedLoad struct {
	thread string
	at     time.Time
}

// mayBe goes by time too, since not every host tells our server its thread.
func (l loggedLoad) mayBe(call *model.Turn) bool {
	const longestTurn = time.Hour
	return l.thread == call.Thread || call.At.Sub(l.at).Abs() < longestTurn
}

func skillsLoadedIn(t *model.Turn) []string {
	names := slices.Clone(t.Skills)
	for _, step := range t.Steps {
		if step.Skill != "" {
			names = append(names, step.Skill)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Funnel counts the turns in the root's logs, and then the cards that got to each later stage.
// If only some log could not be read, it returns the stages as well as the error.
func (w *Workspace) Funnel(ctx context.Context) ([]model.FunnelStage, error) {
	cards, cardsErr := w.Cards()
	_, cardsErr = store.SplitDamage(cardsErr) // Cards reports it
	var skills []model.Skill
	var skillsErr error
	if slices.ContainsFunc(cards, func(c model.Card) bool { return c.State == model.CardMerged || c.ReadOnly }) {
		skills, skillsErr = w.Skills() // no other card gets as far as loading
	}
	if err := cmp.Or(cardsErr, skillsErr); err != nil {
		return nil, err
	}
	turns, uses, err := w.countUses(ctx)
	if ctx.Err() != nil {
		return nil, err
	}
	loads := map[string]bool{}
	for _, s := range skills {
		if s.Host != "" && s.Fault == "" || slices.ContainsFunc(s.Channels, func(l model.Loading) bool { return l.Loaded }) {
			loads[s.Name] = true
		}
	}

	stages := []model.FunnelStage{{Stage: "turns", Count: turns}}
	for _, stage := range funnelStages(loads, uses) {
		count := 0
		for _, c := range cards {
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

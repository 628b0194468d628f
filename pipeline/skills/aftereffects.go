package skills

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/recheck"
	"github.com/refine-tui/refine-tui/pipeline/internal/recheck/claims"
	"github.com/refine-tui/refine-tui/pipeline/logs"
)

// enoughTurns is the fewest turns on each side of a change that are worth comparing.
const enoughTurns = 5

// Aftereffects returns, by the skill's path, what went wrong in the turns that used it before and after each applied
// or merged change, oldest first. Each side ends at the neighbouring change. The logs that can be read are counted,
// whatever the error.
func (k *Rechecker) Aftereffects(ctx context.Context) (map[string][]model.Aftereffect, error) {
	skills, err := k.skillsToRecheck("", claims.Judge{})
	if err != nil {
		return nil, err
	}
	var timelines []*timeline
	byName := map[string][]*timeline{}
	for _, s := range skills {
		if changes := s.Landed(); len(changes) > 0 {
			line := &timeline{s.Skill.Path, changes, make([]model.Tally, len(changes)+1)}
			timelines = append(timelines, line)
			for _, name := range recheck.Names(s.Skill) {
				byName[name] = append(byName[name], line)
			}
		}
	}
	effects := map[string][]model.Aftereffect{}
	if len(timelines) == 0 {
		return effects, nil
	}
	_, err = k.logs.EachUse(ctx, func(name string, t *model.Turn) {
		// A call of our load_skill says nothing of how its turn went.
		if t.Host != logs.ToolCalls && !t.At.IsZero() {
			for _, line := range byName[name] {
				line.add(t)
			}
		}
	})
	for _, line := range timelines {
		effects[line.path] = line.effects()
	}
	return effects, cmp.Or(ctx.Err(), err)
}

// timeline has a tally for the time before a skill's first change, and for the time after each.
type timeline struct {
	path    string
	changes []model.Event
	tallies []model.Tally
}

func (l *timeline) add(t *model.Turn) {
	period, _ := slices.BinarySearchFunc(l.changes, t.At, func(e model.Event, at time.Time) int { return e.At.Compare(at) })
	has := func(kinds ...model.Disposition) bool {
		return slices.ContainsFunc(t.Steps, func(s model.Step) bool { return slices.Contains(kinds, s.Disposition.Kind()) })
	}
	tally := &l.tallies[period]
	tally.Turns++
	if has(model.Failed) {
		tally.Failed++
	}
	if has(model.Denied, model.Blocked) {
		tally.Refused++
	}
}

func (l *timeline) effects() (effects []model.Aftereffect) {
	for i, change := range l.changes {
		if before, after := l.tallies[i], l.tallies[i+1]; change.Action != model.ActionRollback {
			effects = append(effects, model.Aftereffect{Change: change, Before: before, After: after, Enough: min(before.Turns, after.Turns) >= enoughTurns})
		}
	}
	return effects
}

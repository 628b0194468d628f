package logs

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
)

// Uses counts the turns of the root's logs, and by name those that loaded each skill or started each agent.
// The logs that can be read are counted, whatever the error.
func (s *Service) Uses(ctx context.Context) (turns int, uses model.Uses, err error) {
	files, findErr := s.Files(nil)
	turns, uses, err = s.usesIn(ctx, files)
	return turns, uses, cmp.Or(ctx.Err(), errors.Join(findErr, err))
}

// UsesEverywhere is Uses for the logs of all projects.
func (s *Service) UsesEverywhere(ctx context.Context) (model.Uses, error) {
	files, findErr := s.FilesEverywhere()
	_, uses, err := s.usesIn(ctx, files)
	return uses, cmp.Or(ctx.Err(), errors.Join(findErr, err))
}

func (s *Service) usesIn(ctx context.Context, files []string) (turns int, uses model.Uses, err error) {
	uses = model.Uses{Skills: map[string]model.Use{}, Agents: map[string]model.Use{}}
	countIn := func(byName map[string]model.Use) func(string, *model.Turn) {
		return func(name string, t *model.Turn) {
			name = scrub.Mask(name)
			use := byName[name]
			use.Turns++
			if t.At.After(use.Last) {
				use.Last = t.At
			}
			byName[name] = use
		}
	}
	turns, err = s.eachUse(ctx, files, countIn(uses.Skills), countIn(uses.Agents))
	return turns, uses, err
}

// eachUse yields each skill that a turn loaded and each agent that it started, and counts the turns that there are.
// A call of our load_skill is no turn, and is a use only if no turn has it too.
func (s *Service) eachUse(
	ctx context.Context, files []string, yield, yieldAgent func(name string, t *model.Turn),
) (turns int, err error) {
	var calls []*model.Turn
	logged := map[string][]loggedLoad{}
	problems := s.EachOutline(ctx, files, func(t *model.Turn) {
		if t.Host == ToolCalls {
			calls = append(calls, t)
			return
		}
		turns++
		for _, name := range SkillsLoadedIn(t) {
			yield(name, t)
		}
		var agents []string
		for _, step := range t.Steps {
			if step.Agent != "" && !step.Disposition.IsProblem() && !slices.Contains(agents, step.Agent) {
				agents = append(agents, step.Agent)
				yieldAgent(step.Agent, t)
			}
			if step.Skill != "" && strings.HasSuffix(step.Tool, "load_skill") {
				logged[step.Skill] = append(logged[step.Skill], loggedLoad{t.Thread, t.At})
			}
		}
	})
	for _, call := range calls {
		for _, name := range SkillsLoadedIn(call) {
			if i := slices.IndexFunc(logged[name], func(l loggedLoad) bool { return l.mayBe(call) }); i >= 0 {
				logged[name] = slices.Delete(logged[name], i, i+1)
			} else {
				yield(name, call)
			}
		}
	}
	return turns, errors.Join(problems...)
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

// SkillsLoadedIn returns the names of the skills that a turn loaded.
func SkillsLoadedIn(t *model.Turn) []string {
	names := slices.Clone(t.Skills)
	for _, step := range t.Steps {
		if step.Skill != "" {
			names = append(names, step.Skill)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

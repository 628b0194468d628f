package claims

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/claude"
)

// Judge is a channel's policy, or Claude Code's permission rules.
type Judge struct {
	Name string
	// LogName is what the logs call the channel, if that is not Name.
	LogName string
	// Repos are the channel's github_repos, of which one fills a placeholder for a repository.
	Repos []string
	// Rule reports false for a command that it does not decide. Without a Rule only the logs count.
	Rule func(command string) (model.Ruling, bool)
	// explicit is set if nothing parks merely for being unknown.
	explicit bool
}

// Says words what the judge does with a command.
func (j Judge) Says(o model.RulingOutcome, command string) string {
	formats := map[model.RulingOutcome]string{
		model.Runs: "`%s` runs without approval", model.Parks: "`%s` waits for approval", model.IsBlocked: "`%s` is blocked",
	}
	if j.Name == claude.ID {
		formats = map[model.RulingOutcome]string{
			model.Runs:      "Claude Code runs `%s` without asking",
			model.Parks:     "Claude Code asks before `%s`",
			model.IsBlocked: "Claude Code refuses `%s`",
		}
	}
	return fmt.Sprintf(formats[o], oneLine(command))
}

// Subject is a skill, and the judges of the places that load it.
type Subject struct {
	Skill    model.Skill
	Text     string
	Channels []Judge
}

// Logs is where Stale looks for what became of commands.
type Logs struct {
	Files []string
	// Named is set if the user chose the files. Each is then read, needed or not, so that a wrong one is reported.
	Named bool
	// OnTurn, if set, gets every turn at logline.Brief, which saves its caller a pass.
	OnTurn func(*model.Turn)
}

// Stale returns a concern, unmasked, for each sentence and channel in which a judge or the recent logs contradict a claim.
// It does so even if a log cannot be read. If ctx ends it returns none.
func Stale(ctx context.Context, subjects []Subject, from Logs, now time.Time) (concerns []model.Concern, err error) {
	var checks []check
	l := logSearch{map[string]*history{}, map[start][]form{}}
	for i := range subjects {
		s := &subjects[i]
		if len(s.Channels) == 0 || ctx.Err() != nil {
			continue
		}
		claims := Find(s.Text)
		for _, judge := range s.Channels {
			for _, c := range claims {
				checks = append(checks, check{&s.Skill, c, judge, l.historyOf(c, judge)})
			}
		}
	}
	err = l.read(ctx, from, now)
	if ctx.Err() != nil {
		return nil, err
	}
	var last check
	for _, h := range checks {
		if h.skill == last.skill && h.judge.Name == last.judge.Name && h.Line == last.Line && h.Sentence == last.Sentence {
			continue
		}
		if today, turns := h.contradiction(); today != "" {
			last = h
			concerns = append(concerns, model.Concern{
				Skill: h.skill.Name, Path: h.skill.Path, Rule: model.StaleClaim, Line: h.Line, Channel: h.judge.Name, Turns: turns,
				Detail: fmt.Sprintf("it says “%s”, but %s", h.Sentence, today),
			})
		}
	}
	return concerns, err
}

// check is one claim, to be checked against one judge and the logs of its channel.
type check struct {
	skill *model.Skill
	Claim
	judge Judge
	seen  *history
}

// contradiction says what happens today in place of what is claimed, and in which turns; or returns "".
func (h check) contradiction() (string, []model.TurnRef) {
	logged, isClear := h.seen.clear()
	if command, ruling, ok := h.overruled(); ok {
		outcome := Outcome(ruling.Outcome)
		today := "today " + h.judge.Says(ruling.Outcome, command.Text)
		if ruling.Reason != "" {
			today += " (" + ruling.Reason + ")"
		}
		turns := h.seen.showing(outcome)
		if len(turns) > 0 {
			today += "; it " + h.inTheLogs(outcome)
		} else if isClear {
			today, turns = today+", though it "+h.inTheLogs(logged), h.seen.showing(logged)
		}
		return today, turns
	}
	if !isClear || logged == h.Says {
		return "", nil
	}
	return fmt.Sprintf("`%s` %s", oneLine(h.Commands[0].Text), h.inTheLogs(logged)), h.seen.showing(logged)
}

func (h check) inTheLogs(outcome Outcome) string {
	past := map[Outcome]string{Runs: "ran", Parks: "waited for approval", Blocked: "was blocked", Fails: "failed"}[outcome]
	if len(h.seen.latest) == 1 {
		return past + " in the last turn that tried it"
	}
	return fmt.Sprintf("%s in %d of the last %d turns that tried it", past, len(h.seen.showing(outcome)), len(h.seen.latest))
}

// overruled returns the first command that the judge rules otherwise than claimed, if it does so for most of them.
func (h check) overruled() (first Command, ruling model.Ruling, ok bool) {
	if h.judge.Rule == nil || h.Says == Fails {
		return first, ruling, false
	}
	against := 0
	for _, c := range slices.Backward(h.Commands) {
		if r, decided := h.judge.Rule(example(c.Text, h.judge.repo())); decided && Outcome(r.Outcome) != h.Says && h.trusts(r, c) {
			first, ruling, against = c, r, against+1
		}
	}
	return first, ruling, 2*against > len(h.Commands)
}

// trusts reports whether a ruling is on the command, and not on what was made up for it or is missing from it.
func (h check) trusts(r model.Ruling, c Command) bool {
	isWhole := !placeholder().MatchString(c.Text) && strings.Contains(c.Text, " ") && (!h.general || !c.isBare())
	if r.Outcome == model.Runs {
		return isWhole || h.Says == Parks // what is blocked is most often so for its operands
	}
	return isWhole || h.judge.explicit
}

// repo returns a repository that the channel may reach, or "".
func (j Judge) repo() string {
	if len(j.Repos) == 0 {
		return ""
	}
	return strings.NewReplacer("*", "x", "?", "x").Replace(j.Repos[0])
}

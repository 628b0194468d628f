package recheck

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/claude"
	"github.com/refine-tui/refine-tui/pipeline/internal/recheck/claims"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Baseline is what became of a skill's commands when it was first seen or last checked.
type Baseline struct {
	At time.Time `json:"at"`
	// Outcomes is by channel, and then by command.
	Outcomes map[string]map[string]model.RulingOutcome `json:"outcomes,omitempty"`
	// Accepted identifies the concerns that the skill had when it was marked as checked.
	Accepted []model.Hash `json:"accepted,omitempty"`
}

// NewBaseline takes the skill as it is, with the concerns that it has.
func (s Skill) NewBaseline(accepted []model.Concern, now time.Time) *Baseline {
	b := &Baseline{At: now}
	s.PolicyChanges(b)
	for _, c := range accepted {
		b.Accepted = append(b.Accepted, s.identify(c))
	}
	return b
}

// Accepts reports whether the skill had a concern when it was marked as checked.
func (s Skill) Accepts(b *Baseline, c model.Concern) bool {
	return len(b.Accepted) > 0 && slices.Contains(b.Accepted, s.identify(c))
}

// identify goes by a line's text, as its number moves.
func (s Skill) identify(c model.Concern) model.Hash {
	line := ""
	if lines := strings.Split(s.Text, "\n"); c.Line > 0 && c.Line <= len(lines) {
		line = lines[c.Line-1]
	}
	if c.Rule == model.StaleClaim {
		c.Detail = "" // it counts turns
	}
	return model.HashOf(store.Compact([]string{string(c.Rule), c.Channel, line, c.Detail}))
}

// Unreviewed is the concern of a skill that differs by diff from the text that was reviewed at a time.
func (s Skill) Unreviewed(diff model.Diff, since time.Time) model.Concern {
	c := s.concern(model.UnreviewedChange, firstChange(diff), "changed outside the console since %s (%s)", date(since), diff.Stat())
	c.Diff = &diff
	return c
}

// IsRequested reports whether the console's requests lead from a text to today's.
func (s Skill) IsRequested(from string) bool {
	reached := hashesOf(from)
	for _, r := range s.Reviewed {
		if r.Action == model.ActionRequest && slices.Contains(reached, r.Before) {
			reached = append(reached, r.After)
		}
	}
	return slices.ContainsFunc(hashesOf(s.Text), func(h model.Hash) bool { return slices.Contains(reached, h) })
}

// hashesOf returns the hashes of the files that decode to text.
func hashesOf(text string) []model.Hash {
	return []model.Hash{model.HashOf(text), model.HashOf("\ufeff" + text)}
}

func firstChange(d model.Diff) int {
	line := 1
	for _, l := range slices.Concat(d.Hunks...) {
		if l.IsAdded() || l.IsRemoved() {
			return max(line, l.New)
		}
		line = l.New + 1
	}
	return 0
}

// PolicyChanges returns the commands whose outcome is not the baseline's. It adds to the baseline the commands and
// channels that are new to it, and reports whether there were any.
func (s Skill) PolicyChanges(b *Baseline) (found []model.Concern, updated bool) {
	if len(s.Channels) == 0 {
		return nil, false
	}
	commands := claims.Commands(s.Text)
	for _, judge := range s.Channels {
		judged := map[string]bool{}
		for _, command := range commands {
			if judged[command.Text] || judge.Rule == nil {
				continue
			}
			judged[command.Text] = true
			ruling, decided := judge.Rule(command.Text)
			if !decided {
				ruling.Outcome = undecided
			}
			if was, known := b.Outcomes[judge.Name][command.Text]; !known {
				b.note(judge.Name, command.Text, ruling.Outcome)
				updated = true
			} else if was != ruling.Outcome && decided && (was != undecided || ruling.Outcome != model.Runs) {
				c := s.concern(model.PolicyChanged, command.Line, "%s", describeChange(judge, command.Text, was, ruling))
				c.Channel = judge.Name
				found = append(found, c)
			}
		}
	}
	return found, updated
}

// undecided is the outcome of a command that no rule names. That a rule comes to allow it is everyday use of a host.
const undecided model.RulingOutcome = "undecided"

func describeChange(judge claims.Judge, command string, was model.RulingOutcome, now model.Ruling) string {
	before := map[model.RulingOutcome]string{
		model.Runs: "ran freely", model.Parks: "needed approval", model.IsBlocked: "was blocked", undecided: "had no rule",
	}[was]
	change := fmt.Sprintf("%s (%s); it %s before", judge.Says(now.Outcome, command), now.Reason, before)
	if judge.Name == claude.ID {
		return "now " + change
	}
	return fmt.Sprintf("in %s, now %s", judge.Name, change)
}

func (b *Baseline) note(channel, command string, o model.RulingOutcome) {
	if b.Outcomes == nil {
		b.Outcomes = map[string]map[string]model.RulingOutcome{}
	}
	if b.Outcomes[channel] == nil {
		b.Outcomes[channel] = map[string]model.RulingOutcome{}
	}
	b.Outcomes[channel][command] = o
}

// Landed returns the console's changes that reached the skill, oldest first. A request has if its text is today's, which
// then dates it, or if a later one started from it.
func (s Skill) Landed() (changes []model.Event) {
	for i, r := range s.Reviewed {
		switch {
		case r.Action != model.ActionRequest:
		case slices.ContainsFunc(s.Reviewed[i+1:], func(next model.Event) bool { return next.Before == r.After }):
		case slices.Contains(hashesOf(s.Text), r.After):
			r.At = later(r.At, s.Changed)
		default:
			continue
		}
		changes = append(changes, r)
	}
	return slices.CompactFunc(changes, func(a, b model.Event) bool { return a.After == b.After })
}

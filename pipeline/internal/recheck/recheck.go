// Package recheck finds what has gone wrong with skills since someone last checked them.
package recheck

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/recheck/claims"
)

const day = 24 * time.Hour

// Skill is a definition as it is today. Nothing in it is masked.
type Skill struct {
	claims.Subject

	// Trees are the folders that its agents work in.
	Trees []string
	// Places are what the logs call the channels and hosts that load it on demand.
	Places []string
	// Changed is the time of its last commit or change, or zero if that is unknown.
	Changed time.Time
	// HistoryCut says that Changed is where a shallow clone begins, so the skill may be older.
	HistoryCut bool
	// Untrusted is git's refusal to read the history, as another user owns it.
	Untrusted error
	// Reviewed is what the console has done to it, oldest first.
	Reviewed []model.Event

	// merged reports whether there is something at a path where the skill is merged. Date sets it.
	merged func(path string) bool
}

func (s Skill) concern(rule model.Rule, line int, format string, args ...any) model.Concern {
	return model.Concern{Skill: s.Skill.Name, Path: s.Skill.Path, Rule: rule, Line: line, Detail: fmt.Sprintf(format, args...)}
}

var faultLine = regexp.MustCompile(`^broken at line (\d+): `)

// Loading returns why the skill does not load, wherever it should.
func (s Skill) Loading() (found []model.Concern) {
	if fault := s.Skill.Fault; fault != "" {
		line := 0
		if m := faultLine.FindStringSubmatch(fault); m != nil {
			line, _ = strconv.Atoi(m[1]) // digits that we printed
			fault = fault[len(m[0]):]
		}
		found = append(found, s.concern(model.Broken, line, "%s", fault))
	}
	for _, p := range s.Skill.Pitfalls {
		found = append(found, s.concern(p.Rule, p.Line, "%s", p.Detail))
	}
	for _, l := range s.Skill.Channels {
		if l.Loaded || l.Reason == s.Skill.Fault {
			continue
		}
		rule := model.NotLoaded
		if strings.HasPrefix(l.Reason, "refused: ") {
			rule = model.WritableRoot
		} else if strings.HasPrefix(l.Reason, "shadowed by ") {
			rule = model.Shadowed
		}
		c := s.concern(rule, 0, "channel %s does not load it: %s", l.Channel, strings.TrimPrefix(l.Reason, "refused: "))
		c.Channel = l.Channel
		found = append(found, c)
	}
	return found
}

// DeadPaths returns the files that the skill clearly expects, and that are not there.
func (s Skill) DeadPaths() (found []model.Concern) {
	for _, f := range s.findDeadPaths() {
		found = append(found, s.concern(f.Rule, f.Line, "%s", f.Detail))
	}
	return found
}

// Expired reports a skill that has gone unchecked for more than so many days. A change through the console is a check.
func (s Skill) Expired(last Check, days int, now time.Time) []model.Concern {
	since, what := last.At, "last checked by "+last.Who
	if since.IsZero() {
		since, what = s.Changed, "never checked, and last changed"
	}
	for _, change := range s.Landed() {
		if change.At.After(since) {
			since, what = change.At, "last reviewed"
		}
	}
	if days == 0 || since.IsZero() || now.Sub(since) <= time.Duration(days)*day {
		return nil
	}
	return []model.Concern{s.concern(model.Expired, 0, "%s on %s, over %d days ago", what, date(since), days)}
}

// Doubt says why the skill may have expired unseen, or returns "".
func (s Skill) Doubt(last Check, days int, now time.Time) string {
	switch {
	case days == 0 || !last.At.IsZero() || len(s.Landed()) > 0 || len(s.Expired(last, days, now)) > 0:
	case s.Untrusted != nil:
		return fmt.Sprint("the git history cannot be read, so skills may have expired unseen: ", s.Untrusted)
	case s.HistoryCut:
		return "the git history is cut (a shallow clone), so skills may have expired unseen; " +
			"run git fetch --unshallow, or check out with fetch-depth: 0"
	}
	return ""
}

func date(t time.Time) string { return t.UTC().Format(time.DateOnly) }

// Sort puts concerns in their one order: by skill, then by line.
func Sort(concerns []model.Concern) {
	slices.SortFunc(concerns, func(a, b model.Concern) int {
		return cmp.Or(cmp.Compare(a.Skill, b.Skill), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line),
			cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Channel, b.Channel), cmp.Compare(a.Detail, b.Detail))
	})
}

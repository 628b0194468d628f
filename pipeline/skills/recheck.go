package skills

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/channel"
	"github.com/refine-tui/refine-tui/pipeline/draft"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin/disk"
	"github.com/refine-tui/refine-tui/pipeline/internal/recheck"
	"github.com/refine-tui/refine-tui/pipeline/internal/recheck/claims"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/logs"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

// Rechecker finds what has gone wrong with skills, and makes the runs that mend it.
type Rechecker struct {
	project  *project.Project
	channels *channel.Service
	logs     *logs.Service
	runs     *review.Runs
	history  *review.History
	skills   *Service
	drafts   *draft.Service
}

// NewRechecker returns a Rechecker.
func NewRechecker(s *Service, drafts *draft.Service) *Rechecker {
	return &Rechecker{s.project, s.channels, s.logs, s.runs, s.history, s, drafts}
}

// RecheckRequest says what to re-check, and against what.
type RecheckRequest struct {
	// Channel limits it to the skills of one channel, as that channel has them.
	Channel string
	// Logs, which may be folders, take the place of the root's logs.
	Logs []string
	// Warn, if set, is told of what could not be checked though nothing is wrong.
	Warn func(string)
}

// Recheck returns what is wrong with the skills, sorted and masked. The first sight of a skill sets its baseline.
// If only some log or Claude Code's settings could not be read, it returns the concerns as well as the error.
func (k *Rechecker) Recheck(ctx context.Context, r RecheckRequest) ([]model.Concern, error) {
	now, state := time.Now().UTC(), k.skills.checks
	claude, claudeErr := claims.ClaudeRules(k.project.Root, k.project.Env)
	skills, err := k.skillsToRecheck(r.Channel, claude)
	checks, checksErr := state.Checks()
	_, unread := store.SplitDamage(checksErr)
	if err = cmp.Or(err, unread); err != nil {
		return nil, err
	}
	isProjects := func(s recheck.Skill) bool { return isClaudes(s.Skill) && s.Skill.Target == "" }
	if r.Channel != "" || !slices.ContainsFunc(skills, isProjects) {
		claudeErr = nil
	}
	for _, s := range skills {
		if doubt := s.Doubt(checks[s.Skill.Path], k.project.Settings.ExpireDays, now); doubt != "" && r.Warn != nil {
			r.Warn(doubt)
			break
		}
	}
	files, findErr := k.logs.Files(r.Logs)
	usage, from := recheck.NewUsage(), claims.Logs{Files: files, Named: len(r.Logs) > 0}
	mayBeUnused := func(s recheck.Skill) bool { return s.MayBeUnused(checks[s.Skill.Path], now) }
	if slices.ContainsFunc(skills, mayBeUnused) {
		from.OnTurn = func(t *model.Turn) { noteUsage(usage, t) }
	}
	standing, scanErr := standingConcerns(ctx, skills, from, now)
	var elsewhereErr error // another project's log must not fail this one's check
	if len(r.Logs) == 0 && scanErr == nil {
		asked := slices.DeleteFunc(slices.Clone(skills), func(s recheck.Skill) bool { return !mayBeUnused(s) })
		elsewhereErr = k.notePersonalUses(ctx, usage, asked)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	usage.Sort()

	concerns, uncompared := k.unreviewed(skills)
	k.project.Place.Claim()
	unsaved, err := state.Update(func(baselines recheck.Baselines) (changed bool) {
		for _, s := range skills {
			path := s.Skill.Path
			if baselines[path] == nil {
				baselines[path], changed = s.NewBaseline(nil, now), true
			}
			differences, updated := s.PolicyChanges(baselines[path])
			changed = changed || updated
			concerns = append(concerns, slices.Concat(
				differences, s.Expired(checks[path], k.project.Settings.ExpireDays, now),
				slices.DeleteFunc(standing[path], func(c model.Concern) bool { return s.Accepts(baselines[path], c) }),
			)...)
			// A log that cannot be read may hold a use.
			if scanErr == nil && (elsewhereErr == nil || !s.Skill.Personal) && mayBeUnused(s) {
				concerns = append(concerns, s.Unused(checks[path], usage)...)
			}
		}
		if r.Channel == "" {
			concerns = append(concerns, k.inInstructions(baselines)...)
		}
		return changed && uncompared == nil // the file may hold texts of release 14e7508 that are yet to be taken over
	})
	if err != nil {
		return nil, err
	}
	finish(concerns, skills)
	warnings := model.Warning(k.runs.Damage(), checksErr, elsewhereErr, cmp.Or(uncompared, unsaved))
	if err := errors.Join(claudeErr, findErr, scanErr); err != nil {
		return concerns, errors.Join(err, warnings)
	}
	return concerns, warnings
}

// finish marks the concerns that are personal, and masks and sorts them all.
func finish(concerns []model.Concern, skills []recheck.Skill) {
	isPersonal := map[string]bool{}
	for _, s := range skills {
		isPersonal[s.Skill.Path] = s.Skill.Target != ""
	}
	for i := range concerns {
		c := &concerns[i]
		c.Personal = isPersonal[c.Path]
		c.Skill, c.Path, c.Detail = scrub.Mask(c.Skill), scrub.Mask(c.Path), scrub.Mask(c.Detail)
	}
	recheck.Sort(concerns)
}

// unreviewed returns a concern for each skill that differs from what a person last reviewed.
func (k *Rechecker) unreviewed(skills []recheck.Skill) ([]model.Concern, error) {
	concerns, asked := []model.Concern{}, make([]disk.Skill, len(skills))
	if _, err := k.runs.Pin(); err != nil {
		return concerns, err
	}
	for i, s := range skills {
		asked[i] = onDisk(s)
	}
	baselines, err := k.runs.Baselines().Unreviewed(asked)
	for _, s := range skills {
		if was, differs := baselines[s.Skill.Path]; differs {
			change := model.Change{Path: s.Skill.Path, Before: model.Present(was.Text), After: model.Present(s.Text)}
			concerns = append(concerns, s.Unreviewed(review.MaskedDiff(change), was.At))
		}
	}
	return concerns, err
}

func onDisk(s recheck.Skill) disk.Skill {
	return disk.Skill{
		Path: s.Skill.Path, Target: s.Skill.Target, Text: s.Text, IsMerged: s.Skill.Ref != "", IsRequested: s.IsRequested,
	}
}

// standingConcerns returns, by path, the concerns that need no baseline and no date.
func standingConcerns(ctx context.Context, skills []recheck.Skill, from claims.Logs, now time.Time) (map[string][]model.Concern, error) {
	concerns, subjects := map[string][]model.Concern{}, make([]claims.Subject, len(skills))
	for i, s := range skills {
		concerns[s.Skill.Path] = append(s.Loading(), s.DeadPaths()...)
		subjects[i] = s.Subject
	}
	stale, err := claims.Stale(ctx, subjects, from, now)
	for _, c := range stale {
		concerns[c.Path] = append(concerns[c.Path], c)
	}
	return concerns, err
}

func noteUsage(usage recheck.Usage, t *model.Turn) {
	if t.Host != logs.ToolCalls {
		usage.AddTurn(t)
	}
	for _, name := range logs.SkillsLoadedIn(t) {
		usage.AddUse(name, t.At)
	}
}

// MarkChecked records that the user has checked a skill. Its text and its commands' outcomes become the baseline, and
// the concerns that it has are accepted. It refuses if the text has changed since it was listed.
func (k *Rechecker) MarkChecked(s model.Skill) error {
	if users := k.project.TrustedUsers(); !slices.Contains(users, k.project.Who) {
		return model.Refuse("%s may not mark a skill as checked; trusted_users allows %s", k.project.Who, strings.Join(users, ", "))
	}
	now := time.Now().UTC()
	if s.Kind == recheck.Instructions {
		return k.acceptDeadPaths(s, now)
	}
	claude, claudeErr := claims.ClaudeRules(k.project.Root, k.project.Env)
	skills, err := k.skillsToRecheck("", claude)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(skills, func(current recheck.Skill) bool { return scrub.Mask(current.Skill.Path) == s.Path })
	if i < 0 || model.HashOf(skills[i].Text) != s.Revision {
		return model.Refuse("%s has changed since it was listed; read it again first", s.Name)
	}
	if claudeErr != nil && isClaudes(skills[i].Skill) {
		return claudeErr // the baseline would lack the outcomes that its rules give
	}
	// A log that cannot be found or read shows no concern to accept.
	files, _ := k.logs.Files(nil)
	accepted, _ := standingConcerns(context.Background(), skills[i:i+1], claims.Logs{Files: files}, now)
	if _, err := k.runs.Pin(); err != nil {
		return err
	}
	if err := k.runs.Baselines().MarkChecked(onDisk(skills[i])); err != nil {
		return err
	}
	checked := skills[i]
	return k.skills.checks.Mark(checked.Skill, k.project.Who, checked.NewBaseline(accepted[checked.Skill.Path], now))
}

package pipeline

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/recheck"
	skillclaims "github.com/refine-tui/refine-tui/pipeline/internal/recheck/claims"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// RecheckRequest says what to re-check, and against what.
type RecheckRequest struct {
	// Channel limits it to the skills of one channel, as that channel has them.
	Channel string
	// Logs, which may be folders, take the place of the root's logs.
	Logs []string
	// Warn, if set, is told of what could not be checked though nothing is wrong.
	Warn func(string)
}

func (w *Workspace) recheckState() recheck.State {
	return recheck.State{Dir: filepath.Join(w.state, "recheck"), Current: w.place.Current}
}

// Recheck returns what is wrong with the skills, sorted and masked. The first sight of a skill sets its baseline.
// If only some log or Claude Code's settings could not be read, it returns the concerns as well as the error.
func (w *Workspace) Recheck(ctx context.Context, r RecheckRequest) ([]model.Concern, error) {
	now, state := time.Now().UTC(), w.recheckState()
	claude, claudeErr := skillclaims.ClaudeRules(w.root, w.env)
	skills, err := w.skillsToRecheck(r.Channel, claude)
	checks, checksErr := state.Checks()
	_, unread := store.SplitDamage(checksErr)
	if err = cmp.Or(err, unread); err != nil {
		return nil, err
	}
	if r.Channel != "" || !slices.ContainsFunc(skills, func(s recheck.Skill) bool { return isClaudes(s.Skill) }) {
		claudeErr = nil
	}
	undated := func(s recheck.Skill) bool { return s.MayHaveExpired(checks[s.Skill.Path], w.settings.ExpireDays, now) }
	if r.Warn != nil && slices.ContainsFunc(skills, undated) {
		r.Warn("the git history is cut (a shallow clone), so skills may have expired unseen; " +
			"run git fetch --unshallow, or check out with fetch-depth: 0")
	}
	files, findErr := w.logFiles(r.Logs)
	usage, from := recheck.NewUsage(), skillclaims.Logs{Files: files, Named: len(r.Logs) > 0}
	mayBeUnused := func(s recheck.Skill) bool { return s.MayBeUnused(checks[s.Skill.Path], now) }
	if slices.ContainsFunc(skills, mayBeUnused) {
		from.Overhear = func(t *model.Turn) { noteUsage(usage, t) }
	}
	standing, scanErr := standingConcerns(ctx, skills, from, now)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	usage.Sort()

	concerns := []model.Concern{}
	w.place.Claim()
	unsaved, err := state.Update(func(baselines recheck.Baselines) (changed bool) {
		for _, s := range skills {
			path := s.Skill.Path
			if baselines[path] == nil {
				baselines[path], changed = s.FirstBaseline(now), true
			}
			differences, updated := s.Compare(baselines[path], now, MaskedDiff)
			changed = changed || updated
			concerns = append(concerns, slices.Concat(
				differences, s.Expired(checks[path], w.settings.ExpireDays, now),
				slices.DeleteFunc(standing[path], func(c model.Concern) bool { return s.Accepts(baselines[path], c) }),
			)...)
			if scanErr == nil && mayBeUnused(s) { // a log that cannot be read may hold a use
				concerns = append(concerns, s.Unused(checks[path], usage)...)
			}
		}
		return changed
	})
	if err != nil {
		return nil, err
	}
	for i := range concerns {
		c := &concerns[i]
		c.Skill, c.Path, c.Detail = scrub.Mask(c.Skill), scrub.Mask(c.Path), scrub.Mask(c.Detail)
	}
	recheck.Sort(concerns)
	warnings := warning(w.Damage(), checksErr, unsaved)
	if err := errors.Join(claudeErr, findErr, scanErr); err != nil {
		return concerns, errors.Join(err, warnings)
	}
	return concerns, warnings
}

func (w *Workspace) logFiles(named []string) (files []string, err error) {
	found := w.logFinder(named).Find()
	for _, f := range found.Files {
		files = append(files, f.Path)
	}
	return files, errors.Join(found.Problems...)
}

// standingConcerns returns, by path, the concerns that need no baseline and no date.
func standingConcerns(ctx context.Context, skills []recheck.Skill, from skillclaims.Logs, now time.Time) (map[string][]model.Concern, error) {
	concerns, subjects := map[string][]model.Concern{}, make([]skillclaims.Subject, len(skills))
	for i, s := range skills {
		concerns[s.Skill.Path], subjects[i] = append(s.Loading(), s.DeadPaths()...), s.Subject
	}
	stale, err := skillclaims.Stale(ctx, subjects, from, now)
	for _, c := range stale {
		concerns[c.Path] = append(concerns[c.Path], c)
	}
	return concerns, err
}

func noteUsage(usage recheck.Usage, t *model.Turn) {
	if t.Host != mcpHost {
		usage.AddTurn(t)
	}
	for _, name := range skillsLoadedIn(t) {
		usage.AddUse(name, t.At)
	}
}

// MarkChecked records that the user has checked a skill. Its text and its commands' outcomes become the baseline, and
// the concerns that it has are accepted. It refuses if the text has changed since Skills listed it.
func (w *Workspace) MarkChecked(s model.Skill) error {
	if users := w.trustedUsers(); !slices.Contains(users, w.who) {
		return refuse("%s may not mark a skill as checked; trusted_users allows %s", w.who, strings.Join(users, ", "))
	}
	now := time.Now().UTC()
	claude, claudeErr := skillclaims.ClaudeRules(w.root, w.env)
	skills, err := w.skillsToRecheck("", claude)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(skills, func(current recheck.Skill) bool { return scrub.Mask(current.Skill.Path) == s.Path })
	if i < 0 || model.HashOf(skills[i].Text) != s.Revision {
		return refuse("%s has changed since it was listed; read it again first", s.Name)
	}
	if claudeErr != nil && isClaudes(skills[i].Skill) {
		return claudeErr // the baseline would lack the outcomes that its rules give
	}
	// A log that cannot be found or read shows no concern to accept.
	files, _ := w.logFiles(nil)
	accepted, _ := standingConcerns(context.Background(), skills[i:i+1], skillclaims.Logs{Files: files}, now)
	path := skills[i].Skill.Path
	return w.recheckState().Mark(path, w.who, skills[i].NewBaseline(accepted[path], now))
}

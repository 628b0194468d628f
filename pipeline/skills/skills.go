// Package skills lists the definitions that load, and re-checks them against today's policy, files and logs.
package skills

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/cards"
	"github.com/refine-tui/refine-tui/pipeline/channel"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/loader"
	"github.com/refine-tui/refine-tui/pipeline/internal/policy"
	"github.com/refine-tui/refine-tui/pipeline/internal/recheck"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/logs"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

// Service is the skills, agents and commands of a project and its channels.
type Service struct {
	project  *project.Project
	channels *channel.Service
	logs     *logs.Service
	cards    *cards.Service
	runs     *review.Runs
	history  *review.History
	checks   recheck.State
}

// New returns the skills of a project.
func New(p *project.Project, channels *channel.Service, turns *logs.Service, all *cards.Service, runs *review.Runs, history *review.History) *Service {
	checks := recheck.State{
		Dir: filepath.Join(p.State, "recheck"), Personal: filepath.Join(p.StateHome(), "recheck"), Current: p.Place.Current,
	}
	return &Service{p, channels, turns, all, runs, history, checks}
}

// List lists every definition in the root, in any channel's folders and in the user's own, by name.
func (l *Service) List() ([]model.Skill, error) {
	channels, err := l.channels.All()
	if err != nil {
		return nil, err
	}
	checks, err := l.checks.Checks()
	if _, err := store.SplitDamage(err); err != nil {
		return nil, err
	}
	skills, texts := l.list(channels)
	for i := range skills {
		s := &skills[i]
		s.CheckedBy, s.CheckedAt, s.Revision = checks[s.Path].Who, checks[s.Path].At, model.HashOf(texts[s.Path])
		maskSkill(s)
	}
	slices.SortStableFunc(skills, func(a, b model.Skill) int { return cmp.Compare(a.Name, b.Name) })
	return skills, nil
}

// WhereTheyGo tells a user who has no skill where to make one.
func WhereTheyGo() string {
	return "A skill is a file NAME/SKILL.md in " + hosts.WhereToPut() +
		". The same folders under ~ hold personal skills, which load in every project."
}

// Check says why the record of checks cannot be read whole.
func (l *Service) Check() error {
	_, err := l.checks.Checks()
	return err
}

// list returns the definitions that List does, and their texts by path. Nothing is masked.
func (l *Service) list(channels []policy.Channel) ([]model.Skill, map[string]string) {
	skills := loader.InRoot(l.project.Root, l.project.Settings.Surface)
	at, texts := map[string]int{}, map[string]string{}
	for i, s := range skills {
		text, _ := l.Source(s) // its Fault says why it cannot be read
		at[s.Path], texts[s.Path] = i, store.Decode(text)
	}
	folders := loader.NewLoader(l.project.Settings.Catalog, l.project.Env)
	for _, c := range channels {
		set := folders.Load(c)
		for _, s := range slices.Concat(set.Skills, set.Refused) {
			if _, listed := at[s.Path]; !listed {
				at[s.Path], texts[s.Path] = len(skills), s.Text
				skills = append(skills, s.Skill)
			}
			skill := &skills[at[s.Path]]
			skill.Channels = append(skill.Channels, model.Loading{Channel: c.Name, Loaded: s.Reason == "", Reason: s.Reason})
		}
	}
	return l.addPersonal(skills, texts), texts
}

// addPersonal marks the user's own definitions where they are listed already, and adds the others.
func (l *Service) addPersonal(skills []model.Skill, texts map[string]string) []model.Skill {
	personal, at := loader.Personal(l.project.Env), map[string]int{}
	if len(personal) == 0 {
		return skills
	}
	for i, s := range skills {
		at[store.Destination(s.Path)] = i
	}
	for _, s := range personal {
		if i, listed := at[store.Destination(s.Path)]; listed {
			skills[i].Personal, skills[i].Hosting, skills[i].Advice = true, s.Hosting, ""
			continue
		}
		text, _ := l.Source(s) // its Fault says why it cannot be read
		skills, texts[s.Path] = append(skills, s), store.Decode(text)
	}
	return skills
}

func maskSkill(s *model.Skill) {
	s.Name, s.Description, s.Path, s.Fault = scrub.Mask(s.Name), scrub.Mask(s.Description), scrub.Mask(s.Path), scrub.Mask(s.Fault)
	for i, p := range s.Permissions {
		s.Permissions[i] = scrub.Mask(p)
	}
	for i, p := range s.Pitfalls {
		s.Pitfalls[i].Detail = scrub.Mask(p.Detail)
	}
	for i, l := range s.Channels {
		s.Channels[i].Reason = scrub.Mask(l.Reason)
	}
}

// Text returns the text of a definition, masked. From a git catalog it is the merged text.
func (l *Service) Text(s model.Skill) (string, error) {
	text, err := l.Source(s)
	return scrub.Mask(store.Decode(text)), err
}

// Source is Text for the user's editor: nothing in it is masked.
func (l *Service) Source(s model.Skill) (string, error) {
	if s.Ref != "" {
		return loader.NewLoader(l.project.Settings.Catalog, l.project.Env).MergedText(s.Path)
	}
	content, err := store.Read(s.Path, store.MaxFile)
	if err == nil && !content.Exists {
		err = fmt.Errorf("there is no file %s", s.Path)
	}
	return content.Text, err
}

// History lists the events that are about a definition, oldest first.
func (l *Service) History(s model.Skill) []model.Event {
	return l.eventsAbout(s, l.history.Events())
}

func (l *Service) eventsAbout(s model.Skill, events []model.Event) (about []model.Event) {
	top := cmp.Or(s.Catalog, l.project.Root) + "/"
	resolved, _ := store.Resolve(s.Path) // a link that leads nowhere has only its own name
	names := []string{strings.TrimPrefix(s.Path, top), strings.TrimPrefix(resolved, top), s.Target}
	for _, e := range events {
		if e.Path != "" && slices.Contains(names, e.Path) {
			about = append(about, e)
		}
	}
	return about
}

package skills

import (
	"cmp"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/claude"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/policy"
	"github.com/refine-tui/refine-tui/pipeline/internal/recheck"
	"github.com/refine-tui/refine-tui/pipeline/internal/recheck/claims"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// skillsToRecheck gathers what the re-check needs to know of a channel's skills, or for "" of all.
func (k *Rechecker) skillsToRecheck(channel string, claude claims.Judge) ([]recheck.Skill, error) {
	channels, err := k.channels.All()
	if channel != "" {
		channels = make([]policy.Channel, 1)
		channels[0], err = k.channels.Find(channel)
	}
	if err != nil {
		return nil, err
	}
	events := k.history.Events()
	byName, judges := map[string]policy.Channel{}, map[string]claims.Judge{}
	for _, c := range channels {
		byName[c.Name] = c
		if judges[c.Name], err = k.judgeOf(c, cmp.Or(channel, c.ID)); err != nil {
			return nil, err
		}
	}

	listed, texts := k.skills.list(channels)
	preloaded := recheck.Preloaded(listed)
	var skills []recheck.Skill
	for _, skill := range listed {
		if channel != "" && len(skill.Channels) == 0 {
			continue
		}
		s := recheck.Skill{Subject: claims.Subject{Skill: skill, Text: texts[skill.Path]}, Reviewed: k.reviewed(skill, events)}
		if _, inRoot := store.PathIn(k.project.Root, skill.Path); inRoot || len(skill.Hosts) > 0 {
			s.Trees = append(s.Trees, k.project.Root)
		}
		if skill.Catalog != "" {
			s.Trees = append(s.Trees, skill.Catalog)
		}
		for _, l := range skill.Channels {
			c := byName[l.Channel]
			if c.Tree != "" {
				s.Trees = append(s.Trees, c.Tree)
			}
			if l.Loaded {
				s.Channels = append(s.Channels, judges[c.Name])
				s.Places = append(s.Places, c.Name, c.ID)
			}
		}
		if channel == "" && skill.Fault == "" {
			if isClaudes(skill) {
				s.Channels = append(s.Channels, claude)
			}
			s.Places = append(s.Places, hosts.ShowingUseOf(skill)...)
		}
		if slices.ContainsFunc(skill.Channels, func(l model.Loading) bool { return slices.Contains(byName[l.Channel].AlwaysSkills, skill.Name) }) {
			s.Places = nil // it is used without being loaded
		}
		if slices.ContainsFunc(recheck.Names(skill), func(name string) bool { return preloaded[name] }) {
			s.Places = nil
		}
		skills = append(skills, s)
	}
	recheck.Date(skills, k.project.Env)
	return skills, nil
}

func isClaudes(s model.Skill) bool { return s.Fault == "" && slices.Contains(s.Hosts, claude.ID) }

// judgeOf returns the policy of a channel, which goes by name, as a judge.
func (k *Rechecker) judgeOf(c policy.Channel, name string) (claims.Judge, error) {
	envelope, err := k.channels.Envelope(name)
	rule := func(command string) (model.Ruling, bool) { return envelope.Judge(command).Ruling, true }
	return claims.Judge{Name: c.Name, LogName: c.ID, Repos: c.GitHubRepos, Rule: rule}, err
}

// reviewed returns the events that changed a skill, or asked to.
func (k *Rechecker) reviewed(s model.Skill, events []model.Event) []model.Event {
	changes := slices.DeleteFunc(k.skills.eventsAbout(s, events), func(e model.Event) bool {
		return e.Action == model.ActionPutBack || !e.Action.Writes() && e.Action != model.ActionRequest && e.Action != model.ActionKeep
	})
	// Several proposals for one file are one write.
	return slices.CompactFunc(changes, func(a, b model.Event) bool { return a.At.Equal(b.At) && a.After == b.After })
}

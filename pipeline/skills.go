package pipeline

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/loader"
	"github.com/refine-tui/refine-tui/pipeline/internal/policy"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Skills lists every definition in the root and in any channel's folders, by name.
func (w *Workspace) Skills() ([]model.Skill, error) {
	channels, err := w.channels()
	if err != nil {
		return nil, err
	}
	checks, err := w.recheckState().Checks()
	if _, err := store.SplitDamage(err); err != nil {
		return nil, err
	}
	skills, texts := w.listSkills(channels)
	for i := range skills {
		s := &skills[i]
		s.CheckedBy, s.CheckedAt, s.Revision = checks[s.Path].Who, checks[s.Path].At, model.HashOf(texts[s.Path])
		maskSkill(s)
	}
	slices.SortStableFunc(skills, func(a, b model.Skill) int { return cmp.Compare(a.Name, b.Name) })
	return skills, nil
}

// listSkills returns the definitions in the root and in the channels' folders, and their texts by path. Nothing is masked.
func (w *Workspace) listSkills(channels []policy.Channel) ([]model.Skill, map[string]string) {
	skills := loader.InRoot(w.root, w.settings.Surface)
	at, texts := map[string]int{}, map[string]string{}
	for i, s := range skills {
		text, _ := w.SkillSource(s) // its Fault says why it cannot be read
		at[s.Path], texts[s.Path] = i, store.Decode(text)
	}
	loader := loader.NewLoader(w.settings.Catalog)
	for _, c := range channels {
		set := loader.Load(c)
		for _, s := range slices.Concat(set.Skills, set.Refused) {
			if _, listed := at[s.Path]; !listed {
				at[s.Path], texts[s.Path], skills = len(skills), s.Text, append(skills, s.Skill)
			}
			skill := &skills[at[s.Path]]
			skill.Channels = append(skill.Channels, model.Loading{Channel: c.Name, Loaded: s.Reason == "", Reason: s.Reason})
		}
	}
	return skills, texts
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

// SkillReport is what one channel makes of its skills.
type SkillReport struct {
	Skills []model.SkillStatus
	// LeftToHost has the path of each healthy skill that a host loads from its own folder.
	LeftToHost map[string]bool
	// Notes says what else there is to know, such as a folder that cannot be read.
	Notes []string
}

// ChannelSkills says which of its skills a channel loads. For "" it is the default channel, and the root's definitions follow.
func (w *Workspace) ChannelSkills(channel string) (SkillReport, error) {
	channels, err := w.loadChannels(true)
	if err != nil {
		return SkillReport{}, err
	}
	c, err := channels.Find(channel)
	if err != nil {
		return SkillReport{}, err
	}
	report := SkillReport{LeftToHost: map[string]bool{}}
	listed := map[string]bool{}
	add := func(s model.Skill, loaded bool, reason string) {
		if !listed[s.Path] {
			listed[s.Path] = true
			report.Skills = append(report.Skills,
				model.SkillStatus{Name: scrub.Mask(s.Name), Path: scrub.Mask(s.Path), Loaded: loaded, Reason: scrub.Mask(reason)})
		}
	}
	set := loader.NewLoader(w.settings.Catalog).Load(c)
	for _, s := range set.Skills {
		if s.Ref != "" {
			s.Reason = "merged into " + s.Ref
		}
		add(s.Skill, true, s.Reason)
	}
	for _, s := range set.Refused {
		add(s.Skill, false, s.Reason)
	}
	if channel == "" {
		for _, s := range loader.InRoot(w.root, w.settings.Surface) {
			reason := "the channel does not name its folder"
			if s.Host != "" {
				reason = "left to its host, " + s.Host
				report.LeftToHost[scrub.Mask(s.Path)] = s.Fault == ""
			}
			add(s, false, cmp.Or(s.Fault, reason))
		}
	}
	for _, problem := range set.Problems {
		report.Notes = append(report.Notes, scrub.Mask(problem))
	}
	if others := channels.Names()[1:]; channel == "" && len(others) > 0 {
		report.Notes = append(report.Notes, scrub.Mask("this is the channel default; --channel shows the others: "+strings.Join(others, ", ")))
	}
	if c.FromRoot {
		report.Notes = append(report.Notes, "this channel is from shmobster's files in the root, which agents can write; to serve it, pass --policies")
	}
	return report, nil
}

// SkillText returns the text of a definition, masked. From a git catalog it is the merged text.
func (w *Workspace) SkillText(s model.Skill) (string, error) {
	text, err := w.SkillSource(s)
	return scrub.Mask(store.Decode(text)), err
}

// SkillSource is SkillText for the user's editor: nothing in it is masked.
func (w *Workspace) SkillSource(s model.Skill) (string, error) {
	if s.Ref != "" {
		return loader.NewLoader(w.settings.Catalog).MergedText(s.Path)
	}
	content, err := store.Read(s.Path, store.MaxFile)
	if err == nil && !content.Exists {
		err = fmt.Errorf("there is no file %s", s.Path)
	}
	return content.Text, err
}

// SkillHistory lists the events of History that are about a definition, oldest first.
func (w *Workspace) SkillHistory(s model.Skill) []model.Event {
	return w.eventsAbout(s, w.events())
}

func (w *Workspace) eventsAbout(s model.Skill, events []model.Event) (about []model.Event) {
	top := cmp.Or(s.Catalog, w.root) + "/"
	resolved, _ := store.Resolve(s.Path) // a link that leads nowhere has only its own name
	names := []string{strings.TrimPrefix(s.Path, top), strings.TrimPrefix(resolved, top)}
	for _, e := range events {
		if e.Path != "" && slices.Contains(names, e.Path) {
			about = append(about, e)
		}
	}
	return about
}

// loadable returns what an agent in a channel gets. No file that was only found in the root has a say in it.
func (w *Workspace) loadable(channel string) (loader.Set, error) {
	channels, err := w.loadChannels(false)
	if err != nil {
		return loader.Set{}, err
	}
	c, err := channels.Find(channel)
	if err != nil {
		return loader.Set{}, err
	}
	return loader.NewLoader(w.settings.Catalog).Load(c), nil
}

// destinationWarnings says why a skill that is meant for a channel, or as shared, would be ill placed at path.
func (w *Workspace) destinationWarnings(path, channel string, shared bool) []string {
	if name, err := filepath.Rel(w.root, path); err == nil && loader.HostOf(name) != "" {
		return nil
	}
	channels, err := w.channels()
	if err != nil {
		return []string{"the destination is unchecked: " + err.Error()}
	}
	own, err := w.channel(channel)
	if err == nil && !slices.ContainsFunc(channels, own.Is) {
		channels = append(channels, own)
	}

	var warnings []string
	warn := func(format string, args ...any) {
		warnings = append(warnings, scrub.Mask(fmt.Sprintf(format, args...)))
	}
	loader, folder := loader.NewLoader(w.settings.Catalog), w.Abbreviate(filepath.Dir(filepath.Dir(path)))
	var named, namedByOwn bool
	for _, c := range channels {
		p := loader.Prospect(c, path)
		named, namedByOwn = named || p.Named, namedByOwn || p.Named && c.Is(own)
		switch unknown, unchecked := c.UnknownRoot(); {
		case p.Refusal != "" && (shared || c.Is(own)):
			warn("channel %s would not load it: %s", c.Name, p.Refusal)
		case p.WritableRoot != "":
			warn("channel %s can write there, through its writable root %s", c.Name, p.WritableRoot)
		case unchecked:
			warn("channel %s may be able to write there, as %s", c.Name, unknown)
		}
	}
	if !named {
		warn("no channel would load it: none has %s among its skills", folder)
	} else if !namedByOwn && !shared {
		warn("channel %s would not load it: it does not have %s among its skills", cmp.Or(own.Name, channel), folder)
	}
	return warnings
}

package channel

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/loader"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
)

// SkillReport is what one channel makes of its skills.
type SkillReport struct {
	Skills []model.SkillStatus
	// LeftToHost has the path of each healthy skill that a host loads from its own folder.
	LeftToHost map[string]bool
	// Notes says what else there is to know, such as a folder that cannot be read.
	Notes []string
}

// Skills says which of its skills a channel loads. For "" it is the default channel, and the root's definitions follow,
// and then the user's own.
func (s *Service) Skills(channel string) (SkillReport, error) {
	channels, err := s.load(true)
	if err != nil {
		return SkillReport{}, err
	}
	own, err := channels.Find(channel)
	if err != nil {
		return SkillReport{}, err
	}
	report := SkillReport{LeftToHost: map[string]bool{}}
	listed := map[string]bool{}
	add := func(skill model.Skill, loaded bool, reason string) {
		if !listed[skill.Path] {
			listed[skill.Path] = true
			report.Skills = append(report.Skills, model.SkillStatus{
				Name: scrub.Mask(skill.Name), Path: scrub.Mask(skill.Path), Loaded: loaded, Reason: scrub.Mask(reason),
				Personal: skill.Personal,
			})
		}
	}
	set := loader.NewLoader(s.project.Settings.Catalog, s.project.Env).Load(own)
	for _, skill := range set.Skills {
		if skill.Ref != "" {
			skill.Reason = "merged into " + skill.Ref
		}
		add(skill.Skill, true, skill.Reason)
	}
	for _, skill := range set.Refused {
		add(skill.Skill, false, skill.Reason)
	}
	if channel == "" {
		inRoot := loader.InRoot(s.project.Root, s.project.Settings.Surface)
		for _, skill := range append(inRoot, loader.Personal(s.project.Env)...) {
			reason := skill.Advice
			if len(skill.Hosts) > 0 {
				reason = skill.Host + " loads it"
				report.LeftToHost[scrub.Mask(skill.Path)] = skill.Fault == ""
			}
			add(skill, false, cmp.Or(skill.Fault, reason))
		}
	}
	for _, problem := range set.Problems {
		report.Notes = append(report.Notes, scrub.Mask(problem))
	}
	if others := channels.Names()[1:]; channel == "" && len(others) > 0 {
		report.Notes = append(report.Notes, scrub.Mask("this is the channel default; --channel shows the others: "+strings.Join(others, ", ")))
	}
	if own.FromRoot {
		report.Notes = append(report.Notes, "this channel is from shmobster's files in the root, which agents can write; to serve it, pass --policies")
	}
	return report, nil
}

// Loadable returns what an agent in a channel gets. No file that was only found in the root has a say in it.
func (s *Service) Loadable(channel string) (loader.Set, error) {
	channels, err := s.load(false)
	if err != nil {
		return loader.Set{}, err
	}
	own, err := channels.Find(channel)
	if err != nil {
		return loader.Set{}, err
	}
	return loader.NewLoader(s.project.Settings.Catalog, s.project.Env).Load(own), nil
}

// PlacementWarnings says why a skill that is meant for a channel, or as shared, would be ill placed at path.
func (s *Service) PlacementWarnings(path, channel string, shared bool) []string {
	if name, err := filepath.Rel(s.project.Root, path); err == nil && len(hosts.Loading(name).Hosts) > 0 {
		return nil
	}
	channels, err := s.All()
	if err != nil {
		return []string{"the destination is unchecked: " + err.Error()}
	}
	own, err := s.Find(channel)
	if err == nil && !slices.ContainsFunc(channels, own.Is) {
		channels = append(channels, own)
	}

	var warnings []string
	warn := func(format string, args ...any) {
		warnings = append(warnings, scrub.Mask(fmt.Sprintf(format, args...)))
	}
	skills := loader.NewLoader(s.project.Settings.Catalog, s.project.Env)
	folder := s.project.Abbreviate(filepath.Dir(filepath.Dir(path)))
	var named, namedByOwn bool
	for _, other := range channels {
		p := skills.Prospect(other, path)
		named = named || p.Named
		namedByOwn = namedByOwn || p.Named && other.Is(own)
		switch unknown, unchecked := other.UnknownRoot(); {
		case p.Refusal != "" && (shared || other.Is(own)):
			warn("channel %s would not load it: %s", other.Name, p.Refusal)
		case p.WritableRoot != "":
			warn("channel %s can write there, through its writable root %s", other.Name, p.WritableRoot)
		case unchecked:
			warn("channel %s may be able to write there, as %s", other.Name, unknown)
		}
	}
	if !named {
		warn("no channel would load it: none has %s among its skills", folder)
	} else if !namedByOwn && !shared {
		warn("channel %s would not load it: it does not have %s among its skills", cmp.Or(own.Name, channel), folder)
	}
	return warnings
}

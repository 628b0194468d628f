// Package channel knows the channels: what each may write and run, and which skills it loads.
package channel

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/policy"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/project"
)

// Service reads the channels anew for each question, so that it follows their policies.
type Service struct{ project *project.Project }

// New returns the channels of a project.
func New(p *project.Project) *Service { return &Service{p} }

// load reads the channels anew. With lookInRoot, some may be marked FromRoot.
func (s *Service) load(lookInRoot bool) (policy.Channels, error) {
	return policy.Load(policy.Sources{Root: s.project.Tree, Settings: s.project.Settings, Env: s.project.Env, File: s.project.Policies, LookInRoot: lookInRoot})
}

// All returns every channel, the default one first.
func (s *Service) All() ([]policy.Channel, error) {
	channels, err := s.load(true)
	return channels.All, err
}

// InUse reports whether the user has set up any channel, if only the default one. If not, none is spoken of.
func (s *Service) InUse() bool {
	all, err := s.All()
	set := s.project.Settings
	return err != nil || len(all) > 1 || all[0].FromRoot || s.project.Policies != "" ||
		len(set.Channels)+len(set.SharedSkills) > 0
}

// Find returns the channel with this id or name, or for "" the default one.
func (s *Service) Find(name string) (policy.Channel, error) {
	channels, err := s.load(true)
	if err != nil {
		return policy.Channel{}, err
	}
	return channels.Find(name)
}

// Names lists the names of the channels, or none if their policies cannot be read.
func (s *Service) Names() []string {
	channels, _ := s.All()
	var names []string
	for _, c := range channels {
		names = append(names, c.Name)
	}
	return names
}

// Check refuses a channel that there is not. For one that only falls back to default_policy, it returns a warning.
func (s *Service) Check(name string) (warning string, err error) {
	if name == "" {
		return "", nil
	}
	channels, err := s.load(true)
	if err != nil {
		return "", err
	}
	c, err := channels.Find(name)
	if err != nil || !c.Unlisted {
		return "", err
	}
	return scrub.Mask(fmt.Sprintf("the channel “%s” is not listed, so default_policy is used; the listed ones are %s",
		c.Name, strings.Join(channels.Names(), ", "))), nil
}

// ID returns the id of a channel. One that no policy describes keeps its name: its threads can be flagged too.
func (s *Service) ID(name string) string {
	c, err := s.Find(name)
	if (err != nil || c.Unlisted) && (name == "" || IsHostName(name)) {
		return policy.Default
	}
	return cmp.Or(c.ID, name)
}

// Name returns what a channel is called in a catalog. A card may name one that no policy knows.
func (s *Service) Name(id string) string {
	if c, err := s.Find(id); err == nil {
		return cmp.Or(c.Name, c.ID)
	}
	return id
}

// IsHostName reports whether a turn's channel is only the name of its host, whose log knows no channels.
func IsHostName(channel string) bool {
	return hosts.Get(channel).Logs.Read != nil
}

// Title returns what a person calls a turn's channel, which for a host's own log is the host.
func Title(channel string) string {
	if IsHostName(channel) {
		return hosts.Get(channel).Name
	}
	return channel
}

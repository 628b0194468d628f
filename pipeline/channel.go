package pipeline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/policy"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/host"
)

// loadChannels reads the channels anew. With lookInRoot, some may be marked FromRoot.
func (w *Workspace) loadChannels(lookInRoot bool) (policy.Channels, error) {
	return policy.Load(policy.Sources{Root: w.root, Settings: w.settings, Env: w.env, File: w.policies, LookInRoot: lookInRoot})
}

// channels returns every channel, the default one first.
func (w *Workspace) channels() ([]policy.Channel, error) {
	channels, err := w.loadChannels(true)
	return channels.All, err
}

// channel returns the channel with this id or name, or for "" the default one.
func (w *Workspace) channel(name string) (policy.Channel, error) {
	channels, err := w.loadChannels(true)
	if err != nil {
		return policy.Channel{}, err
	}
	return channels.Find(name)
}

// CheckChannel refuses a channel that there is not. For one that only falls back to default_policy, it returns a warning.
func (w *Workspace) CheckChannel(name string) (warning string, err error) {
	if name == "" {
		return "", nil
	}
	channels, err := w.loadChannels(true)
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

// IsHostName reports whether a turn's channel is only the name of its host, whose log knows no channels.
func IsHostName(channel string) bool {
	return slices.Contains([]string{host.Claude, host.Codex, host.Pi}, channel)
}

package main

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/output"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/channel"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/pipeline/skills"
)

type skillsCommand struct{ *app }

func (a skillsCommand) command() *cobra.Command {
	var channel string
	cmd := a.reports(&cobra.Command{
		Use:   "skills",
		Short: "List your skills, agents and commands, and who loads each",
		Long: `List the project's skills, agents and commands and your personal ones, with the agent
that loads each and how often it was used. For one that does not load, say why.

If you have set up channels, list what the default channel loads, or the one that you name.`,
		Example: `  refine-tui skills
  refine-tui skills --channel dev
  refine-tui skills --json | jq -r '.[] | select(.loaded) | .name'`,
		Args: asInUse,
		RunE: a.inWorkspace(func(w *pipeline.Workspace, _ []string) error {
			if channel == "" && !a.json && !w.Channels.InUse() {
				return a.hostedSkills(w.Project, w.Skills)
			}
			return a.skills(w.Project, w.Channels, channel)
		}),
	})
	cmd.Flags().StringVar(&channel, "channel", "", "the `CHANNEL`, by its id or name")
	return cmd
}

func (a skillsCommand) skills(p *project.Project, channels *channel.Service, channel string) error {
	if err := a.checkChannel(channels, channel); err != nil {
		return err
	}
	report, err := channels.Skills(channel)
	if err != nil {
		return err
	}
	switch {
	case a.json:
		err = output.JSON(a.out, report.Skills)
	case len(report.Skills) == 0:
		a.out.Notef("there are no skills here; a channel loads the folders that its skills setting names")
	default:
		rows := [][]string{{"NAME", "LOADED", "PATH", "REASON"}}
		for _, s := range report.Skills {
			loaded := "no"
			if s.Loaded {
				loaded = "yes"
			} else if report.LeftToHost[s.Path] {
				loaded = "host"
			}
			if s.Personal {
				s.Reason = "personal; " + s.Reason
			}
			rows = append(rows, []string{s.Name, loaded, shortPath(p, s.Path), s.Reason})
		}
		a.out.Table(rows)
	}
	for _, note := range report.Notes {
		a.out.Notef("%s", note)
	}
	return err
}

// hostedSkills is the list for a user who has no channel.
func (a skillsCommand) hostedSkills(p *project.Project, service *skills.Service) error {
	all, err := service.List()
	if err != nil {
		return err
	}
	if len(all) == 0 {
		a.out.Notef("there are no skills, agents or commands yet. %s", skills.WhereTheyGo())
		return nil
	}
	uses, unread := service.Uses(context.Background())
	rows, notes := [][]string{{"NAME", "KIND", "LOADED BY", "USES", "PATH"}}, []string{}
	for _, s := range all {
		by := s.Host
		if why := cmp.Or(s.Fault, s.Advice); why != "" {
			by, notes = "no agent", append(notes, s.Name+": "+why)
		}
		rows = append(rows, []string{s.Name, s.Label(), by, strconv.Itoa(uses.Of(s).Turns), shortPath(p, s.Path)})
	}
	a.out.Table(rows)
	for _, note := range notes {
		a.out.Notef("%s", note)
	}
	if unread != nil {
		a.out.Notef("some uses may not be counted: %v", unread)
	}
	return nil
}

// shortPath writes a path from the root, or else from ~.
func shortPath(p *project.Project, path string) string {
	return p.Abbreviate(strings.TrimPrefix(path, p.Root+"/"))
}

// checkChannel vets the value of --channel, since a mistyped one may get another policy than was meant.
func (a *app) checkChannel(channels *channel.Service, channel string) error {
	warning, err := channels.Check(channel)
	if warning != "" {
		a.out.Notef("%s", warning)
	}
	return err
}

package hosts

import (
	"slices"
	"strings"
	"sync"

	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
)

var formats = listFormats()

// Formats returns every format of a definition.
func Formats() definition.Formats { return formats }

// listFormats puts the formats that all hosts share after each host's own, and before those that only may apply.
func listFormats() definition.Formats {
	portable := definition.Format{
		Kind: definition.Skill, Paths: []string{"**/skill.md"},
		Syntax: definition.Portable, Required: []string{"name", "description"},
	}
	var own, incidental definition.Formats
	for _, h := range all {
		portable.Fields = append(portable.Fields, h.SkillFields...)
		for _, format := range h.Formats {
			format.Host = h.ID
			if format.Incidental {
				incidental = append(incidental, format)
			} else {
				own = append(own, format)
			}
		}
	}
	loose := definition.Format{
		Kind: definition.Skill, Fields: portable.Fields, Incidental: true,
		Misplaced: "a skill loads only as a SKILL.md in a folder of its own, and this file lies beside those folders",
	}
	for _, folder := range inProject(gather(func(h host.Host) []string { return slices.Concat(h.Folders, h.Plugin.Folders) })) {
		if strings.HasSuffix(folder, "/skills") {
			loose.Paths = append(loose.Paths, folder+"/*.md")
		}
	}
	return slices.Concat(own, definition.Formats{portable, loose}, incidental)
}

// Disk returns the files of the resolved folder root, and the user's own.
func Disk(root string, env settings.Env) definition.Disk {
	return definition.Disk{Root: root, Personal: func(name string) string { return locate(env, name) }}
}

// Project returns the project that has these files, as a user's hosts read it.
func Project(files definition.Files, env settings.Env) *definition.Project {
	runs := func(h host.Host) bool { return h.RunsCommandsInProse != nil && h.RunsCommandsInProse(env) }
	return definition.NewProject(files, definition.Hosts{
		Formats:            formats,
		RunCommandsInProse: sync.OnceValue(func() bool { return slices.ContainsFunc(all, runs) }),
	})
}

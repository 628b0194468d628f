// Package shmobster is the record of shmobster. Its logs are in the capture format, which package transcript reads.
package shmobster

import (
	"cmp"
	"path/filepath"

	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
)

// ID is the host's id, and that of a captured turn which names no host.
const ID = "shmobster"

// Host returns the record. It has no Folders, since each channel's policy names its own.
func Host() host.Host {
	return host.Host{
		ID: ID, Name: "shmobster",
		Surface:     []string{"skills"},
		BasePrompts: []string{"{,**/skills/}memory.md"},
		Guarded:     []string{"workspace/{SOUL,USER,CALIBRATION,RUNBOOKS,TOOLS}.md"},
		Logs:        host.Logs{Places: logPlaces, Tools: logline.Tools{"run_shell": logline.RunsShell}},
	}
}

// Trajectories returns the folder of the turns of a shmobster that runs in dir.
func Trajectories(dir string, env settings.Env) string {
	folder := env.Expand(cmp.Or(env("SHMOBSTER_TRAJECTORIES"), "trajectories"))
	if filepath.IsAbs(folder) {
		return filepath.Clean(folder)
	}
	return filepath.Join(dir, folder)
}

func logPlaces(root string, env settings.Env) []host.Place {
	return []host.Place{{Path: Trajectories(root, env)}}
}

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/quiet"
	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/scratch"
	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

func TestMain(m *testing.M) {
	quiet.Restore()
	if err := withBinary(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// withBinary runs the tests with the real binary first in PATH. It has the race detector if the tests do.
func withBinary(m *testing.M) error {
	dir, err := os.MkdirTemp("", "refine-tui-bin-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	info, _ := debug.ReadBuildInfo()
	race := slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-w", fmt.Sprint("-race=", race), "-o", filepath.Join(dir, "refine-tui"), ".")
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("%v: %w\n%s", build, err, out)
	}
	if err := os.Setenv("PATH", dir+string(filepath.ListSeparator)+os.Getenv("PATH")); err != nil {
		return err
	}
	m.Run() // the test binary exits with its result
	return nil
}

func newProject(t *testing.T) *scratch.Project {
	t.Helper()
	return scratch.New(t, "refine-tui")
}

// acceptAll records what a reviewer would who accepted every proposal that passes.
func acceptAll(options project.Options, id string) (*pipeline.Workspace, model.RunRef, error) {
	w, err := pipeline.Open(options)
	if err != nil {
		return nil, model.RunRef{}, err
	}
	ref, err := w.Runs.Find(id)
	if err != nil {
		return nil, ref, err
	}
	run, err := w.Judge.Run(ref)
	for i := 0; err == nil && i < len(run.Items); i++ {
		choice := model.Seen
		if run.Items[i].Verdict.Passed {
			choice = model.Accepted
		}
		_, err = w.Decisions.Decide(run, review.Show(run.Items[i]), choice, "")
	}
	return w, ref, err
}

func optionsOf(p *scratch.Project) project.Options {
	return project.Options{Root: p.Root, Session: p.Session, Getenv: p.Getenv}
}

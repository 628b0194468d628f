package pipelinetest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/pipeline/refine"
	"github.com/refine-tui/refine-tui/pipeline/review"
	"github.com/refine-tui/refine-tui/pipeline/skills"
)

// Dismiss dismisses all of these runs.
func (p *Fixture) Dismiss(refs ...model.RunRef) {
	p.T.Helper()
	if n, err := p.Decisions.Dismiss(refs, "Not now.", false); n != len(refs) || err != nil {
		p.T.Fatalf("dismissed %d of %d runs (%v)", n, len(refs), err)
	}
}

// Open opens a root in the home folder, with a session there or, for "", the default one.
func (p *Fixture) Open(root, session string) *Fixture {
	p.T.Helper()
	if session != "" {
		session = filepath.Join(p.Home, session)
	}
	w, err := pipeline.Open(project.Options{Root: filepath.Join(p.Home, root), Session: session, Getenv: HomeAt(p.Home)})
	storetest.Must(p.T, err)
	storetest.Write(p.T, filepath.Join(w.Project.RunDirs()[0], "../notes.log"), "the build failed\nthe tag was pushed twice\n")
	return &Fixture{w, p.T, p.Home}
}

// CopyRoot copies one folder in the home folder to another.
func (p *Fixture) CopyRoot(from, to string) {
	p.T.Helper()
	storetest.Must(p.T, os.CopyFS(filepath.Join(p.Home, to), os.DirFS(filepath.Join(p.Home, from))))
}

// Outlines outlines every run, and lists the stale ones.
func (p *Fixture) Outlines(s *review.Outliner) (outlines map[model.RunRef]model.Outline, stale []model.RunRef) {
	p.T.Helper()
	listed, err := p.Runs.List()
	storetest.Must(p.T, err)
	outlines = s.Outlines(listed)
	for _, run := range listed {
		if outlines[run.RunRef].Stale {
			stale = append(stale, run.RunRef)
		}
	}
	return outlines, stale
}

// Leaked looks like a credential. It is assembled so that no scanner finds one here.
const Leaked = "gh" + "p_" + "R8tLq2Zx7VbN4mKc" + "9WdY3sHf6JgP1aEu5oTi"

// ReviewHistory collects a run, and returns its review history if it has one.
func (p *Fixture) ReviewHistory(id string) (model.Source, string) {
	p.T.Helper()
	_, m, err := p.Collector.Collect(refine.CollectRequest{Run: id, Suites: []refine.NamedPath{{Name: "notes", Path: filepath.Join(p.Home, "session/notes.log")}}})
	storetest.Must(p.T, err)
	for _, source := range slices.Concat(m.Present, m.Missing) {
		if source.Label == "review history" {
			text, err := os.ReadFile(source.Path)
			storetest.Must(p.T, err)
			return source, string(text)
		}
	}
	return model.Source{}, ""
}

// WantInOrder checks that the text holds the parts in this order, and not Leaked.
func WantInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is not in its place in:\n%s", part, text)
		}
	}
	if strings.Contains(text, Leaked) {
		t.Errorf("a secret is in:\n%s", text)
	}
}

// WantConcerns re-checks, and wants exactly these, each as "skill rule".
func (p *Fixture) WantConcerns(want ...string) []model.Concern {
	p.T.Helper()
	concerns, err := p.Rechecker.Recheck(p.T.Context(), skills.RecheckRequest{})
	storetest.Must(p.T, err)
	var got []string
	for _, c := range concerns {
		got = append(got, fmt.Sprint(c.Skill, " ", c.Rule))
	}
	if !slices.Equal(got, want) {
		p.T.Fatalf("got %v, want %v", concerns, want)
	}
	return concerns
}

// Revise revises a proposal, and returns it as it is then judged.
func (p *Fixture) Revise(ref model.RunRef, n int, result string) model.Item {
	p.T.Helper()
	run := p.Judged(ref)
	storetest.Must(p.T, p.Decisions.Revise(run, run.Items[n], result))
	return p.Judged(ref).Items[n]
}

// StateFile returns a file in the state folder of the only run.
func (p *Fixture) StateFile(name string) string {
	p.T.Helper()
	found, err := filepath.Glob(filepath.Join(p.Home, ".local/state/refine-tui/roots/*/runs/*", name))
	if len(found) != 1 {
		p.T.Fatalf("%s is at %q (%v)", name, found, err)
	}
	return found[0]
}

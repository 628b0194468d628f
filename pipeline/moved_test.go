package pipeline_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/pipeline/review"
	"github.com/refine-tui/refine-tui/pipeline/skills"
)

// open opens a root in the home folder, with a session there or, for "", the default one.
func (p *fixture) open(root, session string) *fixture {
	p.t.Helper()
	if session != "" {
		session = filepath.Join(p.home, session)
	}
	w, err := pipeline.Open(project.Options{Root: filepath.Join(p.home, root), Session: session, Getenv: homeAt(p.home)})
	storetest.Must(p.t, err)
	storetest.Write(p.t, filepath.Join(w.Project.RunDirs()[0], "../notes.log"), "the build failed\nthe tag was pushed twice\n")
	return &fixture{w, p.t, p.home}
}

func (p *fixture) move(from, to string) {
	p.t.Helper()
	storetest.Must(p.t, os.MkdirAll(filepath.Dir(filepath.Join(p.home, to)), 0o755))
	storetest.Must(p.t, os.Rename(filepath.Join(p.home, from), filepath.Join(p.home, to)))
}

func (p *fixture) copyRoot(from, to string) {
	p.t.Helper()
	storetest.Must(p.t, os.CopyFS(filepath.Join(p.home, to), os.DirFS(filepath.Join(p.home, from))))
}

func (p *fixture) wantEvents(want int) []model.Event {
	p.t.Helper()
	events, err := p.History.List()
	if err != nil || len(events) != want {
		p.t.Fatalf("the history of %s is %+v (%v), want %d events", p.Project.Root, events, err, want)
	}
	return events
}

func (p *fixture) wantRollbackOf(id string) {
	p.t.Helper()
	ref, err := p.Runs.Find(id)
	storetest.Must(p.t, err)
	p.wantState(ref, model.RunApplied)
	p.rollback(ref, review.WholeRun)
	storetest.WantText(p.t, p.path(deployPath), deployText)
	p.wantState(ref, model.RunRolledBack)
}

func TestAMovedRootKeepsItsState(t *testing.T) {
	for name, sessions := range map[string][3]string{
		"the default session":   {},
		"a session elsewhere":   {"session", "session", "session"},
		"a session in the root": {"root/s", "work/shop/s", "store/s"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t).open("root", sessions[0])
			p.applied("r1", rewording("Tag it.", "Tag it once."))
			p.move("root", "work/shop")

			state := filepath.Join(p.home, ".local/state")
			before := storetest.Scan(t, state)
			p = p.open("work/shop", sessions[1])
			p.wantEvents(2)
			storetest.WantTree(t, state, before)
			p.wantRollbackOf("r1")

			p.applied("r2", rewording("Tag it.", "Tag it twice."))
			p.move("work/shop", "store")
			p = p.open("store", sessions[2])
			p.wantRollbackOf("r2")
			p.wantEvents(6)
		})
	}
}

func TestACopyOfARootTakesNoState(t *testing.T) {
	p := newProject(t).open("root", "")
	p.applied("r1", rewording("Tag it.", "Tag it once."))
	p.copyRoot("root", "early")
	p.open("early", "").wantEvents(0)

	p.move("root", "moved")
	for _, name := range []string{"late", "root"} {
		p.copyRoot("moved", name)
		p.open(name, "").applied("r2", creating(newPath, newText))
		p.open(name, "").wantEvents(2)
	}
	p.open("moved", "").wantRollbackOf("r1")
	p.open("moved", "").wantEvents(3)
	p.open("root", "").wantEvents(2)
}

func TestAFreshCloneInTheSamePlaceKeepsTheState(t *testing.T) {
	p := newProject(t)
	p.applied("r1", rewording("Tag it.", "Tag it once."))
	p.copyRoot("root", "clone")
	storetest.Must(t, os.RemoveAll(p.Project.Root))
	p.move("clone", "root")
	p.at("root").wantRollbackOf("r1")
}

func TestStateWithNoClaimIsFoundByWhatWasApplied(t *testing.T) {
	p := newProject(t)
	p.copyRoot("root", "unrelated")
	p.applied("r1", rewording("Tag it.", "Tag it once."))
	storetest.Must(t, os.Remove(filepath.Join(p.stateFile("blobs"), "../../../root.json")))
	p.copyRoot("root", "copy")
	p.at("copy").wantEvents(0)

	p.move("root", "moved")
	p.at("unrelated").wantEvents(0)
	p.at("moved").wantRollbackOf("r1")
	p.at("moved").wantEvents(3)
	p.at("copy").wantEvents(0)
}

func TestAMovedRootKeepsItsBaselines(t *testing.T) {
	p := newProject(t)
	p.wantConcerns()
	p.move("root", "moved")
	p = p.at("moved")
	p.replaceIn(p.path(deployPath), "Tag it.", "Skip the tag.")
	concerns, err := p.Rechecker.Recheck(t.Context(), skills.RecheckRequest{})
	if err != nil || len(concerns) != 1 || concerns[0].Rule != model.UnreviewedChange {
		t.Errorf("the concerns are %+v (%v), want an unreviewed change", concerns, err)
	}
}

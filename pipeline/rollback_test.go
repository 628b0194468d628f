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
)

const applyManifest = "snapshots/apply-manifest.json"

func TestRollbackOfOneProposal(t *testing.T) {
	p := newProject(t)
	original := p.tree()
	ref := p.applied("r1", rewording("Build it.", "Build it clean."), rewording("Push it.", "Push it once."), creating(newPath, newText))

	p.rollback(ref, 0)
	storetest.WantText(t, p.path(deployPath), deployWith("Push it.", "Push it once."))
	p.wantState(ref, model.RunApplied)
	p.wantOutcomes(ref, model.RolledBack, model.Applied, model.Applied)
	p.wantNoRollbackCommand(ref, 0, "proposal 0 of run r1 is not applied")
	p.wantNoRollbackCommand(ref, 7, "proposal 7 of run r1 is not applied")

	p.rollback(ref, 2)
	p.rollback(ref, 1)
	storetest.WantTree(t, p.Project.Root, original)
	p.wantState(ref, model.RunRolledBack)
}

func TestRollbackKeepsALaterEdit(t *testing.T) {
	p := newProject(t)
	ref := p.applied("r1", rewording("Tag it.", "Tag it once."), creating(newPath, newText))
	p.replaceIn(p.path(deployPath), "Build it.", "Fetch.\nBuild it.")
	storetest.Write(t, p.path("skills/ops/mine.md"), "mine\n")

	plan, err := p.Writer.Rollback(ref, review.WholeRun)
	storetest.Must(t, err)
	if !plan.Files[0].KeepsEdits || plan.Files[1].KeepsEdits {
		t.Errorf("the plan lists %+v", plan.Files)
	}
	storetest.WantText(t, p.path(deployPath), deployWith("Build it.", "Fetch.\nBuild it."))
	if left := storetest.Scan(t, p.path("skills/ops")); len(left) != 2 || left["/mine.md"] == "" {
		t.Errorf("skills/ops holds %v, want only mine.md", left)
	}
}

func TestRollbackRefusesToDestroyALaterEdit(t *testing.T) {
	for says, edit := range map[string]func(*fixture){
		"line 8, which now reads":        func(p *fixture) { p.replaceIn(p.path(deployPath), "once", "once, signed") },
		"would take those edits with it": func(p *fixture) { p.replaceIn(p.path(newPath), "calm", "very calm") },
		"the file has been deleted":      func(p *fixture) { storetest.Must(p.t, os.Remove(p.path(deployPath))) },
	} {
		t.Run(says, func(t *testing.T) {
			p := newProject(t)
			ref := p.applied("r1", rewording("Tag it.", "Tag it once."), creating(newPath, newText))
			edit(p)
			p.wantNoRollbackCommand(ref, review.WholeRun, "edited since the apply", says)
			p.wantState(ref, model.RunApplied)
		})
	}
}

func TestAnEditAfterThePreviewStopsARollback(t *testing.T) {
	p := newProject(t)
	plan := p.plan(model.ActionRollback, p.applied("r1", rewording("Tag it.", "Tag it once.")))
	p.replaceIn(p.path(deployPath), "Build", "Make")
	p.wantRefused(func() error { return p.Writer.Execute(plan) }, "after the list was drawn")
}

func TestRunsRollBackInAnyOrder(t *testing.T) {
	p := newProject(t)
	original, between := p.tree(), deployWith("Build it.", "Build it clean.")
	first := p.applied("r1", rewording("Build it.", "Build it clean."))
	second := p.applied("r2", replacing(deployPath, between, "Push it.", "Push it once."))
	p.rollback(first, review.WholeRun)
	storetest.WantText(t, p.path(deployPath), deployWith("Push it.", "Push it once."))
	p.rollback(second, review.WholeRun)
	storetest.WantTree(t, p.Project.Root, original)
}

func TestARollbackCanBeUndone(t *testing.T) {
	p := newProject(t)
	ref := p.applied("r1", rewording("Tag it.", "Tag it once."), creating(newPath, newText))
	p.wantNo(model.ActionRestore, ref, "no rollback to undo")
	storetest.Must(t, os.Chmod(p.path(newPath), 0o600))
	applied := p.tree()
	p.rollback(ref, review.WholeRun)

	p.replaceIn(p.path(deployPath), "Tag it.", "Sign it.")
	p.wantNo(model.ActionRestore, ref, "edited since the rollback")
	storetest.Write(t, p.path(deployPath), deployText)

	plan := p.plan(model.ActionRestore, ref)
	if plan.Doubt == "" || !p.judge(ref).CanRestore {
		t.Errorf("a restore must be offered, and shown in full: %+v", plan)
	}
	storetest.Must(t, p.Writer.Execute(plan))
	storetest.WantTree(t, p.Project.Root, applied)
	p.wantState(ref, model.RunApplied)
	p.wantNo(model.ActionRestore, ref, "no rollback to undo")
}

func TestATamperedManifestNeedsAPerson(t *testing.T) {
	for name, tamper := range map[string]func(p *fixture, run string){
		"manifest retargeted": func(p *fixture, run string) { p.replaceIn(filepath.Join(run, applyManifest), deployPath, agentPath) },
		"manifest garbled":    func(p *fixture, run string) { storetest.Write(p.t, filepath.Join(run, applyManifest), "{") },
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			original := p.tree()
			ref := p.applied("r1", rewording("Tag it.", "Tag it once."))
			tamper(p, ref.Dir)
			p.wantNoRollbackCommand(ref, review.WholeRun, "the one that the apply wrote", "press R")

			storetest.Must(t, p.confirm(model.ActionRollback, ref)) // from our own copies
			storetest.WantTree(t, p.Project.Root, original)
			p.wantState(ref, model.RunRolledBack)
		})
	}
}

func TestRollbackUsesWhicheverCopyHasTheHash(t *testing.T) {
	const snapshot = "snapshots/000.snapshot"
	blob := func(p *fixture, text string) string { return p.stateFile("blobs/" + string(model.HashOf(text))) }
	for name, damage := range map[string]func(p *fixture, run string){
		"snapshot rewritten": func(p *fixture, run string) { storetest.Write(p.t, filepath.Join(run, snapshot), "planted\n") },
		"snapshot deleted":   func(p *fixture, run string) { storetest.Must(p.t, os.Remove(filepath.Join(run, snapshot))) },
		"snapshot linked": func(p *fixture, run string) {
			storetest.Must(p.t, os.Remove(filepath.Join(run, snapshot)))
			storetest.Must(p.t, os.Symlink(p.path(agentPath), filepath.Join(run, snapshot)))
		},
		"blob damaged":   func(p *fixture, _ string) { storetest.Write(p.t, blob(p, deployText), "damaged") },
		"blob deleted":   func(p *fixture, _ string) { storetest.Must(p.t, os.Remove(blob(p, deployText))) },
		"result damaged": func(p *fixture, _ string) { storetest.Write(p.t, blob(p, deployWith("Tag it.", "Tag it once.")), "") },
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			original := p.tree()
			ref := p.applied("r1", rewording("Tag it.", "Tag it once."))
			damage(p, ref.Dir)
			p.rollback(ref, review.WholeRun)
			storetest.WantTree(t, p.Project.Root, original)
			p.wantState(ref, model.RunRolledBack)
			for _, text := range []string{deployText, deployWith("Tag it.", "Tag it once.")} {
				storetest.WantText(t, blob(p, text), text)
			}
		})
	}
}

func TestARollbackWithNoIntactCopyWritesNothing(t *testing.T) {
	p := newProject(t)
	ref := p.applied("r1", rewording("Tag it.", "Tag it once."), creating(newPath, newText))
	applied := p.tree()
	storetest.Write(t, p.stateFile("blobs/"+string(model.HashOf(deployText))), "damaged")
	storetest.Write(t, filepath.Join(ref.Dir, "snapshots/000.snapshot"), "damaged")
	_, err := p.Writer.Rollback(ref, review.WholeRun)
	storetest.WantError(t, err, "missing or damaged")
	storetest.WantTree(t, p.Project.Root, applied)
}

func TestADamagedRecordNamesTheNextStep(t *testing.T) {
	for _, text := range []string{"", "{}", "null", `{"version": 1, "id": "A`, "\x00\x00"} {
		p := newProject(t)
		original := p.tree()
		ref := p.applied("r1", rewording("Tag it.", "Tag it once."))
		record := p.stateFile("apply-0001.json")
		storetest.Write(t, record, text)
		_, err := p.Writer.Rollback(ref, review.WholeRun)
		storetest.WantError(t, err, record, "damaged", "delete it")
		p.rollback(p.applied("r2", creating(newPath, newText)), review.WholeRun)

		storetest.Must(t, os.Remove(record))
		storetest.Must(t, p.confirm(model.ActionRollback, ref))
		storetest.WantTree(t, p.Project.Root, original)
	}
}

// stateFile returns a file in the state folder of the only run.
func (p *fixture) stateFile(name string) string {
	p.t.Helper()
	found, err := filepath.Glob(filepath.Join(p.home, ".local/state/refine-tui/roots/*/runs/*", name))
	if len(found) != 1 {
		p.t.Fatalf("%s is at %q (%v)", name, found, err)
	}
	return found[0]
}

// appliedByOrphus applies a run as Orphus does: each snapshot is the file just before that one proposal.
func (p *fixture) appliedByOrphus() model.RunRef {
	p.t.Helper()
	ref := p.propose("r1", rewording("Build it.", "Build it clean."), widening(), rewording("Push it.", "Push it once."), creating(newPath, newText))
	storetest.Write(p.t, filepath.Join(ref.Dir, "snapshots/000.snapshot"), deployText)
	storetest.Write(p.t, filepath.Join(ref.Dir, "snapshots/001.snapshot"), deployWith("Build it.", "Build it clean."))
	storetest.Write(p.t, filepath.Join(ref.Dir, applyManifest), `{"runId": "r1", "appliedAt": "2026-03-01T11:00:00.000Z", "entries": [
		{"targetPath": "`+deployPath+`", "existed": true, "snapshotFile": "000.snapshot"},
		{"targetPath": "`+deployPath+`", "existed": true, "snapshotFile": "001.snapshot"},
		{"targetPath": "`+newPath+`", "existed": false}]}`)
	storetest.Write(p.t, p.path(deployPath), deployWith("Build it.", "Build it clean.", "Push it.", "Push it once."))
	storetest.Write(p.t, p.path(newPath), newText)
	return ref
}

func TestAnotherToolsApplyRollsBackOnlyWhenConfirmed(t *testing.T) {
	p := newProject(t)
	original := p.tree()
	ref := p.appliedByOrphus()
	applied := p.tree()
	p.wantState(ref, model.RunApplied)
	p.wantOutcomes(ref, model.Applied, "", model.Applied, model.Applied)
	p.wantNoRollbackCommand(ref, review.WholeRun, "another tool applied this run", "press R")
	p.wantNoRollbackCommand(ref, 0, "only as a whole")

	storetest.Must(t, p.confirm(model.ActionRollback, ref))
	storetest.WantTree(t, p.Project.Root, original)
	p.wantState(ref, model.RunRolledBack)

	storetest.Must(t, p.confirm(model.ActionRestore, ref))
	storetest.WantTree(t, p.Project.Root, applied)
}

func TestAPlantedManifestGetsNothingWritten(t *testing.T) {
	for says, entry := range map[string]string{
		"off the surface":               `{"targetPath": "CLAUDE.md", "existed": true, "snapshotFile": "000.snapshot"}`,
		"not a path inside the root":    `{"targetPath": "../session/notes.log", "existed": false}`,
		"no snapshot in its own folder": `{"targetPath": "` + deployPath + `", "existed": true, "snapshotFile": "../../../notes.log"}`,
		"009.snapshot of skills":        `{"targetPath": "` + deployPath + `", "existed": true, "snapshotFile": "009.snapshot"}`,
		"no proposal of the run":        `{"targetPath": "` + agentPath + `", "existed": true, "snapshotFile": "000.snapshot"}`,
		"line 1 is not valid JSON":      `nonsense`,
	} {
		t.Run(says, func(t *testing.T) {
			p := newProject(t)
			ref := p.propose("r1", rewording("Tag it.", "Tag it once."))
			storetest.Write(t, filepath.Join(ref.Dir, "snapshots/000.snapshot"), "planted\n")
			storetest.Write(t, filepath.Join(ref.Dir, applyManifest), `{"runId": "r1", "entries": [`+entry+`]}`)
			p.wantNoRollbackCommand(ref, review.WholeRun, says)
			p.wantNo(model.ActionRollback, ref, says)
		})
	}
}

func TestRollbackInTheWrongRoot(t *testing.T) {
	for says, applyIn := range map[string]func(*fixture) model.RunRef{
		"not to this root":    func(p *fixture) model.RunRef { return p.applied("r1", rewording("Tag it.", "Tag it once.")) },
		"none of the changes": (*fixture).appliedByOrphus,
	} {
		t.Run(says, func(t *testing.T) {
			p := newProject(t)
			storetest.Must(t, os.CopyFS(filepath.Join(p.home, "other"), os.DirFS(p.Project.Root)))
			ref := applyIn(p)
			p.at("other").wantNoRollbackCommand(ref, review.WholeRun, says, "--root")
			p.at("other").wantNo(model.ActionRollback, ref, says, "--root")
		})
	}
}

func TestARootIsKnownByItsResolvedPath(t *testing.T) {
	p := newProject(t)
	ref := p.applied("r1", rewording("Tag it.", "Tag it once."))
	storetest.Must(t, os.Symlink("root", filepath.Join(p.home, "link")))
	p.at("link").rollback(ref, review.WholeRun)
	storetest.WantText(t, p.path(deployPath), deployText)
}

func TestOurApplyRolledBackByAnotherTool(t *testing.T) {
	p := newProject(t)
	ref := p.applied("r1", rewording("Build it.", "Build it clean."), rewording("Push it.", "Push it once."))
	p.rollback(ref, 0)
	storetest.Write(t, p.path(deployPath), deployText)
	storetest.Must(t, os.Remove(filepath.Join(ref.Dir, applyManifest)))
	p.wantState(ref, model.RunRolledBack)
	p.wantNo(model.ActionRestore, ref, "no rollback to undo")
}

func TestAnInterruptedRunIsListedFromAnySession(t *testing.T) {
	p := newProject(t)
	original := p.tree()
	ref := p.applied("r1", rewording("Tag it.", "Tag it once."))
	record := p.stateFile("apply-0001.json") // a kill just before the last rename
	storetest.Must(t, os.Rename(record, filepath.Join(filepath.Dir(record), "pending.json")))
	p.wantState(ref, model.RunInterrupted)
	p.wantNo(model.ActionApply, ref, "interrupted")

	elsewhere, err := pipeline.Open(project.Options{Root: p.Project.Root, Getenv: homeAt(p.home)})
	storetest.Must(t, err)
	p.Workspace = elsewhere
	p.wantState(ref, model.RunInterrupted)
	p.rollback(ref, review.WholeRun)
	storetest.WantTree(t, p.Project.Root, original)
}

package review_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

const applyManifest = "snapshots/apply-manifest.json"

func TestRollbackOfOneProposal(t *testing.T) {
	p := pipelinetest.New(t)
	original := p.Tree()
	ref := p.Applied("r1", pipelinetest.Rewording("Build it.", "Build it clean."), pipelinetest.Rewording("Push it.", "Push it once."), pipelinetest.Creating(pipelinetest.NewPath, pipelinetest.NewText))

	p.Rollback(ref, 0)
	storetest.WantText(t, p.Path(pipelinetest.DeployPath), pipelinetest.DeployWith("Push it.", "Push it once."))
	p.WantState(ref, model.RunApplied)
	p.WantOutcomes(ref, model.RolledBack, model.Applied, model.Applied)
	p.WantNoRollbackCommand(ref, 0, "proposal 0 of run r1 is not applied")
	p.WantNoRollbackCommand(ref, 7, "proposal 7 of run r1 is not applied")

	p.Rollback(ref, 2)
	p.Rollback(ref, 1)
	storetest.WantTree(t, p.Project.Root, original)
	p.WantState(ref, model.RunRolledBack)
}

func TestRollbackKeepsALaterEdit(t *testing.T) {
	p := pipelinetest.New(t)
	ref := p.Applied("r1", pipelinetest.Rewording("Tag it.", "Tag it once."), pipelinetest.Creating(pipelinetest.NewPath, pipelinetest.NewText))
	p.ReplaceIn(p.Path(pipelinetest.DeployPath), "Build it.", "Fetch.\nBuild it.")
	storetest.Write(t, p.Path("skills/ops/mine.md"), "mine\n")

	plan, err := p.Writer.Rollback(ref, review.WholeRun)
	storetest.Must(t, err)
	if !plan.Files[0].KeepsEdits || plan.Files[1].KeepsEdits {
		t.Errorf("the plan lists %+v", plan.Files)
	}
	storetest.WantText(t, p.Path(pipelinetest.DeployPath), pipelinetest.DeployWith("Build it.", "Fetch.\nBuild it."))
	if left := storetest.Scan(t, p.Path("skills/ops")); len(left) != 2 || left["/mine.md"] == "" {
		t.Errorf("skills/ops holds %v, want only mine.md", left)
	}
}

func TestRollbackRefusesToDestroyALaterEdit(t *testing.T) {
	for says, edit := range map[string]func(*pipelinetest.Fixture){
		"line 8, which now reads":        func(p *pipelinetest.Fixture) { p.ReplaceIn(p.Path(pipelinetest.DeployPath), "once", "once, signed") },
		"would take those edits with it": func(p *pipelinetest.Fixture) { p.ReplaceIn(p.Path(pipelinetest.NewPath), "calm", "very calm") },
		"the file has been deleted":      func(p *pipelinetest.Fixture) { storetest.Must(p.T, os.Remove(p.Path(pipelinetest.DeployPath))) },
	} {
		t.Run(says, func(t *testing.T) {
			p := pipelinetest.New(t)
			ref := p.Applied("r1", pipelinetest.Rewording("Tag it.", "Tag it once."), pipelinetest.Creating(pipelinetest.NewPath, pipelinetest.NewText))
			edit(p)
			p.WantNoRollbackCommand(ref, review.WholeRun, "edited since the apply", says)
			p.WantState(ref, model.RunApplied)
		})
	}
}

func TestAnEditAfterThePreviewStopsARollback(t *testing.T) {
	p := pipelinetest.New(t)
	plan := p.Plan(model.ActionRollback, p.Applied("r1", pipelinetest.Rewording("Tag it.", "Tag it once.")))
	p.ReplaceIn(p.Path(pipelinetest.DeployPath), "Build", "Make")
	p.WantRefused(func() error { return p.Writer.Execute(plan) }, "after the list was drawn")
}

func TestRunsRollBackInAnyOrder(t *testing.T) {
	p := pipelinetest.New(t)
	original, between := p.Tree(), pipelinetest.DeployWith("Build it.", "Build it clean.")
	first := p.Applied("r1", pipelinetest.Rewording("Build it.", "Build it clean."))
	second := p.Applied("r2", pipelinetest.Replacing(pipelinetest.DeployPath, between, "Push it.", "Push it once."))
	p.Rollback(first, review.WholeRun)
	storetest.WantText(t, p.Path(pipelinetest.DeployPath), pipelinetest.DeployWith("Push it.", "Push it once."))
	p.Rollback(second, review.WholeRun)
	storetest.WantTree(t, p.Project.Root, original)
}

func TestARollbackCanBeUndone(t *testing.T) {
	p := pipelinetest.New(t)
	ref := p.Applied("r1", pipelinetest.Rewording("Tag it.", "Tag it once."), pipelinetest.Creating(pipelinetest.NewPath, pipelinetest.NewText))
	p.WantNo(model.ActionRestore, ref, "no rollback to undo")
	storetest.Must(t, os.Chmod(p.Path(pipelinetest.NewPath), 0o600))
	applied := p.Tree()
	p.Rollback(ref, review.WholeRun)

	p.ReplaceIn(p.Path(pipelinetest.DeployPath), "Tag it.", "Sign it.")
	p.WantNo(model.ActionRestore, ref, "edited since the rollback")
	storetest.Write(t, p.Path(pipelinetest.DeployPath), pipelinetest.DeployText)

	plan := p.Plan(model.ActionRestore, ref)
	if plan.Doubt == "" || !p.Judged(ref).CanRestore {
		t.Errorf("a restore must be offered, and shown in full: %+v", plan)
	}
	storetest.Must(t, p.Writer.Execute(plan))
	storetest.WantTree(t, p.Project.Root, applied)
	p.WantState(ref, model.RunApplied)
	p.WantNo(model.ActionRestore, ref, "no rollback to undo")
}

func TestATamperedManifestNeedsAPerson(t *testing.T) {
	for name, tamper := range map[string]func(p *pipelinetest.Fixture, run string){
		"manifest retargeted": func(p *pipelinetest.Fixture, run string) {
			p.ReplaceIn(filepath.Join(run, applyManifest), pipelinetest.DeployPath, pipelinetest.AgentPath)
		},
		"manifest garbled": func(p *pipelinetest.Fixture, run string) {
			storetest.Write(p.T, filepath.Join(run, applyManifest), "{")
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := pipelinetest.New(t)
			original := p.Tree()
			ref := p.Applied("r1", pipelinetest.Rewording("Tag it.", "Tag it once."))
			tamper(p, ref.Dir)
			p.WantNoRollbackCommand(ref, review.WholeRun, "the one that the apply wrote", "press R")

			storetest.Must(t, p.Confirm(model.ActionRollback, ref)) // from our own copies
			storetest.WantTree(t, p.Project.Root, original)
			p.WantState(ref, model.RunRolledBack)
		})
	}
}

func TestRollbackUsesWhicheverCopyHasTheHash(t *testing.T) {
	const snapshot = "snapshots/000.snapshot"
	blob := func(p *pipelinetest.Fixture, text string) string {
		return p.StateFile("blobs/" + string(model.HashOf(text)))
	}
	for name, damage := range map[string]func(p *pipelinetest.Fixture, run string){
		"snapshot rewritten": func(p *pipelinetest.Fixture, run string) {
			storetest.Write(p.T, filepath.Join(run, snapshot), "planted\n")
		},
		"snapshot deleted": func(p *pipelinetest.Fixture, run string) {
			storetest.Must(p.T, os.Remove(filepath.Join(run, snapshot)))
		},
		"snapshot linked": func(p *pipelinetest.Fixture, run string) {
			storetest.Must(p.T, os.Remove(filepath.Join(run, snapshot)))
			storetest.Must(p.T, os.Symlink(p.Path(pipelinetest.AgentPath), filepath.Join(run, snapshot)))
		},
		"blob damaged": func(p *pipelinetest.Fixture, _ string) {
			storetest.Write(p.T, blob(p, pipelinetest.DeployText), "damaged")
		},
		"blob deleted": func(p *pipelinetest.Fixture, _ string) {
			storetest.Must(p.T, os.Remove(blob(p, pipelinetest.DeployText)))
		},
		"result damaged": func(p *pipelinetest.Fixture, _ string) {
			storetest.Write(p.T, blob(p, pipelinetest.DeployWith("Tag it.", "Tag it once.")), "")
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := pipelinetest.New(t)
			original := p.Tree()
			ref := p.Applied("r1", pipelinetest.Rewording("Tag it.", "Tag it once."))
			damage(p, ref.Dir)
			p.Rollback(ref, review.WholeRun)
			storetest.WantTree(t, p.Project.Root, original)
			p.WantState(ref, model.RunRolledBack)
			for _, text := range []string{pipelinetest.DeployText, pipelinetest.DeployWith("Tag it.", "Tag it once.")} {
				storetest.WantText(t, blob(p, text), text)
			}
		})
	}
}

func TestARollbackWithNoIntactCopyWritesNothing(t *testing.T) {
	p := pipelinetest.New(t)
	ref := p.Applied("r1", pipelinetest.Rewording("Tag it.", "Tag it once."), pipelinetest.Creating(pipelinetest.NewPath, pipelinetest.NewText))
	applied := p.Tree()
	storetest.Write(t, p.StateFile("blobs/"+string(model.HashOf(pipelinetest.DeployText))), "damaged")
	storetest.Write(t, filepath.Join(ref.Dir, "snapshots/000.snapshot"), "damaged")
	_, err := p.Writer.Rollback(ref, review.WholeRun)
	storetest.WantError(t, err, "missing or damaged")
	storetest.WantTree(t, p.Project.Root, applied)
}

func TestADamagedRecordNamesTheNextStep(t *testing.T) {
	for _, text := range []string{"", "{}", "null", `{"version": 1, "id": "A`, "\x00\x00"} {
		p := pipelinetest.New(t)
		original := p.Tree()
		ref := p.Applied("r1", pipelinetest.Rewording("Tag it.", "Tag it once."))
		record := p.StateFile("apply-0001.json")
		storetest.Write(t, record, text)
		_, err := p.Writer.Rollback(ref, review.WholeRun)
		storetest.WantError(t, err, record, "damaged", "delete it")
		p.Rollback(p.Applied("r2", pipelinetest.Creating(pipelinetest.NewPath, pipelinetest.NewText)), review.WholeRun)

		storetest.Must(t, os.Remove(record))
		storetest.Must(t, p.Confirm(model.ActionRollback, ref))
		storetest.WantTree(t, p.Project.Root, original)
	}
}

// appliedByOrphus applies a run as Orphus does: each snapshot is the file just before that one proposal.
func appliedByOrphus(p *pipelinetest.Fixture) model.RunRef {
	p.T.Helper()
	ref := p.Propose("r1", pipelinetest.Rewording("Build it.", "Build it clean."), pipelinetest.Widening(), pipelinetest.Rewording("Push it.", "Push it once."), pipelinetest.Creating(pipelinetest.NewPath, pipelinetest.NewText))
	storetest.Write(p.T, filepath.Join(ref.Dir, "snapshots/000.snapshot"), pipelinetest.DeployText)
	storetest.Write(p.T, filepath.Join(ref.Dir, "snapshots/001.snapshot"), pipelinetest.DeployWith("Build it.", "Build it clean."))
	storetest.Write(p.T, filepath.Join(ref.Dir, applyManifest), `{"runId": "r1", "appliedAt": "2026-03-01T11:00:00.000Z", "entries": [
		{"targetPath": "`+pipelinetest.DeployPath+`", "existed": true, "snapshotFile": "000.snapshot"},
		{"targetPath": "`+pipelinetest.DeployPath+`", "existed": true, "snapshotFile": "001.snapshot"},
		{"targetPath": "`+pipelinetest.NewPath+`", "existed": false}]}`)
	storetest.Write(p.T, p.Path(pipelinetest.DeployPath), pipelinetest.DeployWith("Build it.", "Build it clean.", "Push it.", "Push it once."))
	storetest.Write(p.T, p.Path(pipelinetest.NewPath), pipelinetest.NewText)
	return ref
}

func TestAnotherToolsApplyRollsBackOnlyWhenConfirmed(t *testing.T) {
	p := pipelinetest.New(t)
	original := p.Tree()
	ref := appliedByOrphus(p)
	applied := p.Tree()
	p.WantState(ref, model.RunApplied)
	p.WantOutcomes(ref, model.Applied, "", model.Applied, model.Applied)
	p.WantNoRollbackCommand(ref, review.WholeRun, "another tool applied this run", "press R")
	p.WantNoRollbackCommand(ref, 0, "only as a whole")

	storetest.Must(t, p.Confirm(model.ActionRollback, ref))
	storetest.WantTree(t, p.Project.Root, original)
	p.WantState(ref, model.RunRolledBack)

	storetest.Must(t, p.Confirm(model.ActionRestore, ref))
	storetest.WantTree(t, p.Project.Root, applied)
}

func TestAPlantedManifestGetsNothingWritten(t *testing.T) {
	for says, entry := range map[string]string{
		"not a file that a proposal may change": `{"targetPath": "CLAUDE.md", "existed": true, "snapshotFile": "000.snapshot"}`,
		"not a path inside the project":         `{"targetPath": "../session/notes.log", "existed": false}`,
		"no snapshot in its own folder":         `{"targetPath": "` + pipelinetest.DeployPath + `", "existed": true, "snapshotFile": "../../../notes.log"}`,
		"009.snapshot of skills":                `{"targetPath": "` + pipelinetest.DeployPath + `", "existed": true, "snapshotFile": "009.snapshot"}`,
		"no proposal of the run":                `{"targetPath": "` + pipelinetest.AgentPath + `", "existed": true, "snapshotFile": "000.snapshot"}`,
		"line 1 is not valid JSON":              `nonsense`,
	} {
		t.Run(says, func(t *testing.T) {
			p := pipelinetest.New(t)
			ref := p.Propose("r1", pipelinetest.Rewording("Tag it.", "Tag it once."))
			storetest.Write(t, filepath.Join(ref.Dir, "snapshots/000.snapshot"), "planted\n")
			storetest.Write(t, filepath.Join(ref.Dir, applyManifest), `{"runId": "r1", "entries": [`+entry+`]}`)
			p.WantNoRollbackCommand(ref, review.WholeRun, says)
			p.WantNo(model.ActionRollback, ref, says)
		})
	}
}

func TestRollbackInTheWrongRoot(t *testing.T) {
	for says, applyIn := range map[string]func(*pipelinetest.Fixture) model.RunRef{
		"not to this project": func(p *pipelinetest.Fixture) model.RunRef {
			return p.Applied("r1", pipelinetest.Rewording("Tag it.", "Tag it once."))
		},
		"none of the changes": appliedByOrphus,
	} {
		t.Run(says, func(t *testing.T) {
			p := pipelinetest.New(t)
			storetest.Must(t, os.CopyFS(filepath.Join(p.Home, "other"), os.DirFS(p.Project.Root)))
			ref := applyIn(p)
			p.At("other").WantNoRollbackCommand(ref, review.WholeRun, says, "--root")
			p.At("other").WantNo(model.ActionRollback, ref, says, "--root")
		})
	}
}

func TestARootIsKnownByItsResolvedPath(t *testing.T) {
	p := pipelinetest.New(t)
	ref := p.Applied("r1", pipelinetest.Rewording("Tag it.", "Tag it once."))
	storetest.Must(t, os.Symlink("root", filepath.Join(p.Home, "link")))
	p.At("link").Rollback(ref, review.WholeRun)
	storetest.WantText(t, p.Path(pipelinetest.DeployPath), pipelinetest.DeployText)
}

func TestOurApplyRolledBackByAnotherTool(t *testing.T) {
	p := pipelinetest.New(t)
	ref := p.Applied("r1", pipelinetest.Rewording("Build it.", "Build it clean."), pipelinetest.Rewording("Push it.", "Push it once."))
	p.Rollback(ref, 0)
	storetest.Write(t, p.Path(pipelinetest.DeployPath), pipelinetest.DeployText)
	storetest.Must(t, os.Remove(filepath.Join(ref.Dir, applyManifest)))
	p.WantState(ref, model.RunRolledBack)
	p.WantNo(model.ActionRestore, ref, "no rollback to undo")
}

func TestAnInterruptedRunIsListedFromAnySession(t *testing.T) {
	p := pipelinetest.New(t)
	original := p.Tree()
	ref := p.Applied("r1", pipelinetest.Rewording("Tag it.", "Tag it once."))
	record := p.StateFile("apply-0001.json") // a kill just before the last rename
	storetest.Must(t, os.Rename(record, filepath.Join(filepath.Dir(record), "pending.json")))
	p.WantState(ref, model.RunInterrupted)
	p.WantNo(model.ActionApply, ref, "interrupted")

	elsewhere, err := pipeline.Open(project.Options{Root: p.Project.Root, Getenv: pipelinetest.HomeAt(p.Home)})
	storetest.Must(t, err)
	p.Workspace = elsewhere
	p.WantState(ref, model.RunInterrupted)
	p.Rollback(ref, review.WholeRun)
	storetest.WantTree(t, p.Project.Root, original)
}

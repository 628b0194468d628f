package apply

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Execute makes the planned write in who's name. If it returns nil, the bytes are on disk. If not, the tree is as it
// was, or else the error says that the run must be rolled back.
func (w *Writer) Execute(p *Plan, who string) error {
	if err := w.lockHomes(p.Steps); err != nil {
		return unchanged(err)
	}
	p.move.At, p.move.Who = time.Now().UTC(), who
	p.record.Moves = append(p.record.Moves, p.move)
	if err := store.MakeDir(filepath.Join(string(w.to.State), blobDir)); err != nil {
		return unchanged(err)
	}
	state, err := w.to.OpenDisk(string(w.to.State))
	if err != nil {
		return unchanged(err)
	}
	defer state.Close()
	t := transaction{open: w.to.OpenDisk}
	defer t.close()
	if err := p.fill(&t); err != nil {
		return unchanged(err)
	}

	err = p.savePending(state)
	if err == nil {
		err = t.run()
	}
	defer func() { p.Rescued = t.rescued() }()
	if err == nil {
		err = state.Rename(pendingFile, p.record.fileName())
	}
	if err == nil {
		_ = state.Sync(".") // the targets are durable; at worst a crash now offers a rollback that nobody needs
		return nil
	}

	// A recovery leaves its pending record, because the write that it was to undo is still unfinished.
	undoErr := t.undo()
	if undoErr == nil && w.Status.State != model.RunInterrupted {
		if undoErr = state.Remove(pendingFile); errors.Is(undoErr, fs.ErrNotExist) {
			undoErr = nil
		}
	}
	if undoErr != nil {
		return fmt.Errorf("%w. Putting things back failed too (%w); when that is mended, run: refine-tui rollback %s",
			err, store.Cause(undoErr), w.to.Run.ID)
	}
	return unchanged(err)
}

func unchanged(err error) error {
	advice := ""
	if errors.Is(err, fs.ErrPermission) {
		advice = "; give yourself write access there and try again"
	}
	return fmt.Errorf("%w. Nothing was changed%s", err, advice)
}

func (p *Plan) savePending(state store.Disk) error {
	for hash, content := range p.blobs {
		if _, intact := readCopy(filepath.Join(string(p.to.State), blobName(hash)), hash); intact || !content.Exists {
			continue
		}
		if err := store.Replace(state, blobName(hash), content.Text, store.Private()); err != nil {
			return fmt.Errorf("cannot keep a copy in %s: %w", p.to.State, store.Cause(err))
		}
	}
	if err := store.Replace(state, pendingFile, store.Indented(p.record), store.Private()); err != nil {
		return fmt.Errorf("cannot record the write in %s: %w", p.to.State, store.Cause(err))
	}
	return nil
}

// fill gives the transaction its work. What is referred to is written before what refers to it, and removed after.
func (p *Plan) fill(t *transaction) error {
	var targets []*swap
	recorded := p.record.versions()
	for _, step := range p.Steps {
		tree, err := t.folder(step.place.dir)
		if err != nil {
			return err
		}
		tree.prune = append(tree.prune, step.prune...)
		targets = append(targets, &swap{
			folder: tree, name: step.place.name, target: step.Path, before: step.Before, after: step.After,
			attrs: step.attrs, newMode: step.newMode, applyID: p.record.ID, recorded: recorded,
		})
	}
	t.stages = [][]*swap{targets}
	if _, err := os.Stat(p.to.Run.Dir); errors.Is(err, fs.ErrNotExist) {
		return nil // our history outlives the run's folder
	}

	run, err := t.folder(p.to.Run.Dir)
	if err != nil {
		return err
	}
	run.prune = append(run.prune, snapshotDir)
	snapshots, manifest, err := p.runFiles(run)
	if p.move.Action == model.ActionRollback {
		t.stages = [][]*swap{targets, manifest, snapshots}
	} else {
		t.stages = [][]*swap{snapshots, manifest, targets}
	}
	return err
}

// runFiles returns the changes that bring the run's snapshots and manifest in line with the record.
func (p *Plan) runFiles(run *folder) (snapshots, manifest []*swap, err error) {
	live := len(p.record.Live) > 0
	for _, e := range p.record.entries() {
		if !e.Existed {
			continue
		}
		snapshot := &swap{folder: run, name: filepath.Join(snapshotDir, e.SnapshotFile), attrs: store.Private(), applyID: p.record.ID}
		if live {
			if snapshot.after, err = p.blob(e.base); err != nil {
				return nil, nil, err
			}
		}
		if snapshots, err = p.include(snapshots, snapshot); err != nil {
			return nil, nil, err
		}
	}

	s := &swap{folder: run, name: manifestFile, applyID: p.record.ID}
	if live {
		s.after = model.Present(store.Indented(p.record.manifest(p.record.Live)))
	}
	manifest, err = p.include(nil, s)
	return snapshots, manifest, err
}

// include reads what a file of the run holds now, and adds its swap to the stage.
func (p *Plan) include(stage []*swap, s *swap) (_ []*swap, err error) {
	if s.before, err = p.to.readRunFile(s.name); err == nil {
		return append(stage, s), nil
	}
	if p.move.Action == model.ActionRollback {
		return stage, nil // whatever was put in its place must not keep the tree from being restored
	}
	return nil, err
}

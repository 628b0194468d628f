package review

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/dossier"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// updateDossier notes the write that was just made for a run, if the settings name a dossier.
func (w *Writer) updateDossier(o opened, status apply.Status) error {
	dir := w.project.Settings.Dossier
	if dir == "" || o.Rules().Kind.IsMade() {
		return nil
	} else if !filepath.IsAbs(dir) {
		dir = filepath.Join(w.project.Root, dir)
	}
	if err := w.writeNotes(dir, o, status); err != nil {
		return fmt.Errorf("the dossier %s is not up to date: %w; mend that, or change dossier in the settings", dir, store.Cause(err))
	}
	return nil
}

func (w *Writer) writeNotes(dir string, o opened, status apply.Status) (err error) {
	if status.Record == nil {
		return nil
	}
	moves := status.Record.Moves
	move := moves[len(moves)-1]
	if len(moves) > 1 && !slices.ContainsFunc(moves[:len(moves)-1], func(m apply.Move) bool { return !m.Interrupted }) {
		return nil // this only cleared up after an apply that never finished
	}
	items := sync.OnceValue(func() []model.Item {
		in, err := w.judge.readAll(o, status)
		if err != nil {
			return nil // our record outlives the run's folder, and the note says what it lacks
		}
		return w.judge.judge(in).Items
	})

	for _, file := range status.Record.Files {
		for _, part := range file.Parts {
			if _, moved := slices.BinarySearch(move.Proposals, part.Proposal); !moved {
				continue
			}
			note := dossier.Note{Root: o.base.Root, Source: part.Source, Event: model.Event{
				RunRef: o.ref, At: move.At, Who: move.Who, Action: move.Action, Proposal: part.Proposal, Path: file.Path, Justification: part.Justification,
			}}
			err = cmp.Or(err, note.Write(dir, func() (dossier.Account, error) { return accountOf(o.State(), file, part, items()) }))
		}
	}
	return err
}

func accountOf(state run.State, file apply.File, part apply.Part, items []model.Item) (dossier.Account, error) {
	before, beforeErr := apply.Blob(state, file.Base)
	after, afterErr := apply.Blob(state, part.Result)
	account := dossier.Account{Diff: MaskedDiff(model.Change{Path: file.Path, Before: before, After: after})}
	if part.Proposal < len(items) && items[part.Proposal].Subject.Proposal == part.Source {
		account.Evidence = items[part.Proposal].Excerpts
	}
	return account, cmp.Or(beforeErr, afterErr)
}

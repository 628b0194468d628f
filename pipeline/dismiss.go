package pipeline

import (
	"errors"
	"fmt"
	"path"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/runs"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Dismiss sets runs aside, until they are reopened or get new or changed proposals. It decides nothing on any proposal.
// With onlyIfStale it skips a run in which something applies by now. A run that is refused does not stop the others.
func (w *Workspace) Dismiss(refs []model.RunRef, reason string, onlyIfStale bool) (dismissed int, err error) {
	reason = scrub.Cut(reason, maxNote)
	for _, ref := range refs {
		failure := w.betweenWrites(ref, func(site apply.Site, now model.RunSummary) error {
			if now.State == model.RunDismissed || onlyIfStale && !w.survey(now, surveyed{}).outline().Stale {
				return nil
			}
			err := w.dismiss(site, now, reason)
			if err == nil {
				dismissed++
			}
			return err
		})
		if failure != nil {
			err = errors.Join(err, fmt.Errorf("run %s was not dismissed: %w", ref.ID, failure))
		}
	}
	return dismissed, err
}

func (w *Workspace) dismiss(site apply.Site, now model.RunSummary, reason string) error {
	if now.State == model.RunRolledBack || now.State == model.RunEmpty {
		return refuse("it waits for nobody")
	}
	if err := checkOpen(model.Run{RunSummary: now}); err != nil {
		return err
	}
	stored, err := readProposals(site.Run)
	if err != nil {
		return err
	}
	proposals := inParallel(stored, func(s runs.Stored) runs.Dismissed {
		p := runs.Dismissed{File: s.File, Hash: s.Hash, Justification: scrub.Cut(s.Proposal.Justification, maxNote)}
		if s.Proposal.TargetPath != "" {
			p.Path = scrub.Cut(path.Clean(s.Proposal.TargetPath), maxNote)
		}
		return p
	})
	return runs.Dismissal{
		Run: site.Run, Action: model.ActionDismiss, Reason: reason, Who: w.who, At: time.Now().UTC(), Proposals: proposals, Record: recordHash(site),
	}.Save(site.State)
}

// Reopen takes a dismissal back. The run then stands where it stood before.
func (w *Workspace) Reopen(ref model.RunRef) error {
	return w.betweenWrites(ref, func(site apply.Site, now model.RunSummary) error {
		all, err := runs.Dismissals(site.State)
		if _, err := store.SplitDamage(err); err != nil {
			return err
		}
		if now.State != model.RunDismissed {
			return refuse("run %s is not dismissed", ref.ID)
		}
		proposals := all[len(all)-1].Proposals
		return runs.Dismissal{Run: ref, Action: model.ActionReopen, Who: w.who, At: time.Now().UTC(), Proposals: proposals}.Save(site.State)
	})
}

// betweenWrites calls do with the run as it is on disk, and keeps any apply from starting meanwhile.
func (w *Workspace) betweenWrites(ref model.RunRef, do func(apply.Site, model.RunSummary) error) error {
	site := w.site(ref)
	if _, err := w.currentStatus(ref); err != nil { // one of Hermes's runs may have no folder yet
		return err
	}
	if site.FromHermes {
		_ = store.MakeDir(site.Root) // a new home has no skills yet; if it cannot be made, Lock says so
	}
	writer, err := site.Lock()
	if err != nil {
		return err
	}
	defer writer.Close()
	return do(site, summariseAt(site, writer.Status, nil))
}

package review

import (
	"errors"
	"fmt"
	"path"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/parallel"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Dismiss sets runs aside, until they are reopened or get new or changed proposals. It decides nothing on any proposal.
// With onlyIfStale it skips a run in which something applies by now. A run that is refused does not stop the others.
func (d *Decisions) Dismiss(refs []model.RunRef, reason string, onlyIfStale bool) (dismissed int, err error) {
	reason = scrub.Cut(reason, run.MaxNote)
	for _, ref := range refs {
		o := d.runs.open(ref)
		failure := o.betweenWrites(func(now model.RunSummary) error {
			if now.State == model.RunDismissed || onlyIfStale && !o.outline(now, outlined{}).Stale {
				return nil
			}
			err := d.dismiss(o, now, reason)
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

func (d *Decisions) dismiss(o opened, now model.RunSummary, reason string) error {
	if now.State == model.RunRolledBack || now.State == model.RunEmpty {
		return model.Refuse("it waits for nobody")
	}
	if err := checkOpen(now); err != nil {
		return err
	}
	stored, err := run.ReadProposals(o.ref)
	if err != nil {
		return err
	}
	proposals := parallel.Map(stored, func(s run.Stored) run.Dismissed {
		p := run.Dismissed{File: s.File, Hash: s.Hash, Justification: scrub.Cut(s.Proposal.Justification, run.MaxNote)}
		if s.Proposal.TargetPath != "" {
			p.Path = scrub.Cut(path.Clean(s.Proposal.TargetPath), run.MaxNote)
		}
		return p
	})
	return o.State().Dismiss(run.Dismissal{
		Run: o.ref, Action: model.ActionDismiss, Reason: reason, Who: d.project.Who, At: time.Now().UTC(), Proposals: proposals, Record: o.Source(),
	})
}

// Reopen takes a dismissal back. The run then stands where it stood before.
func (d *Decisions) Reopen(ref model.RunRef) error {
	o := d.runs.open(ref)
	return o.betweenWrites(func(now model.RunSummary) error {
		all, err := o.State().Dismissals()
		if _, err := store.SplitDamage(err); err != nil {
			return err
		}
		if now.State != model.RunDismissed {
			return model.Refuse("run %s is not dismissed", ref.ID)
		}
		proposals := all[len(all)-1].Proposals
		return o.State().Dismiss(run.Dismissal{Run: ref, Action: model.ActionReopen, Who: d.project.Who, At: time.Now().UTC(), Proposals: proposals})
	})
}

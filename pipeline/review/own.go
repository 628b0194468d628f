package review

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/gate"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
)

// ErrOwnEditsUnset is the answer to an own edit that would be planned, had the user chosen whether to allow any.
var ErrOwnEditsUnset = errors.New("own edits are not turned on; set own_edits = true in the settings")

// SettingsFile returns the file that AllowOwnEdits writes.
func (w *Writer) SettingsFile() string { return settings.File(w.project.Config, w.project.Env) }

// AllowOwnEdits sets own_edits, which must be unset.
func (w *Writer) AllowOwnEdits() error {
	return settings.AllowOwnEdits(w.project.Config, w.project.Env)
}

// checkOwnEdits goes by the settings as they are now.
func (w *Writer) checkOwnEdits() error {
	now, err := w.project.Reloaded()
	switch {
	case err != nil:
		return err
	case now.Settings.OwnEdits == nil:
		return ErrOwnEditsUnset
	case !*now.Settings.OwnEdits:
		return model.Refuse("own edits are off, since %s has own_edits = false", w.project.Abbreviate(w.SettingsFile()))
	}
	return nil
}

// ownEdit is the write of one proposal in a person's name. It is recorded like a run of its own, which has no folder,
// so that the run it came from stays open, and each is rolled back alone.
type ownEdit struct {
	opened
	status apply.Status
}

func (r *Runs) ownEditOf(from model.RunRef, proposal model.Hash) opened {
	suffix := fmt.Sprintf("-own-%.8s", proposal)
	return r.open(model.RunRef{ID: from.ID + suffix, Dir: from.Dir + suffix})
}

var ownSuffix = regexp.MustCompile(`-own-[0-9a-f]{8}$`)

// ProposedIn returns the run that an own edit was made from. For any other run it returns that run.
func ProposedIn(ref model.RunRef) model.RunRef {
	return model.RunRef{ID: ownSuffix.ReplaceAllString(ref.ID, ""), Dir: ownSuffix.ReplaceAllString(ref.Dir, "")}
}

// ownEdits returns the own edits that were made from a run, rolled back or not, by the hash of the proposal.
func (r *Runs) ownEdits(from model.RunRef, marks map[string]model.Mark) map[model.Hash]ownEdit {
	edits := map[model.Hash]ownEdit{}
	for _, mark := range marks {
		if mark.Subject.Objections == "" {
			continue
		}
		o := r.ownEditOf(from, mark.Subject.Proposal)
		if status, err := o.to.Status(); err == nil && status.Record != nil { // the history reports a damaged one
			edits[mark.Subject.Proposal] = ownEdit{o, status}
		}
	}
	return edits
}

func (e ownEdit) isLive() bool {
	return e.status.State == model.RunApplied || e.status.State == model.RunInterrupted
}

func (e ownEdit) movedAt() time.Time { return e.status.Record.Moves[len(e.status.Record.Moves)-1].At }

// judgeOwnEdits shows each proposal that was made an own edit as it was then.
func (in *input) judgeOwnEdits(items []model.Item) {
	for i, p := range in.proposals {
		edit := in.ownEdits[p.Hash]
		if edit.status.State != model.RunApplied {
			continue
		}
		if was, err := edit.to.Describe(edit.status, nil); err == nil {
			items[i] = gate.Judge(in.opened.tree(was.Earlier), in.candidates()[i:i+1], in.citations)[0]
			items[i].Outcome = model.OwnEdited
		}
	}
}

// aim turns a rollback or a restore to one of the run's own edits, if that is what there is to undo.
func (w *Writer) aim(intent Intent) Intent {
	undoable, isUndoing := map[model.Action]func(apply.Status) bool{
		model.ActionRollback: func(st apply.Status) bool { return ownEdit{status: st}.isLive() },
		model.ActionRestore:  apply.Status.CanRestore,
	}[intent.Action]
	if !isUndoing {
		return intent
	}
	o := w.runs.open(intent.Run)
	marks, _ := o.State().Marks() // without them, the run's own write can still be undone
	var edits []ownEdit
	for _, edit := range w.runs.ownEdits(o.ref, marks) {
		if undoable(edit.status) && (intent.Proposal == WholeRun || slices.Contains(edit.status.Record.Live, intent.Proposal)) {
			edits = append(edits, edit)
		}
	}
	if len(edits) == 0 {
		return intent
	}
	latest := slices.MaxFunc(edits, func(a, b ownEdit) int { return a.movedAt().Compare(b.movedAt()) })
	if status, _ := o.to.Status(); intent.Proposal == WholeRun && undoable(status) {
		if status.Record == nil || intent.Action == model.ActionRollback || (ownEdit{o, status}).movedAt().After(latest.movedAt()) {
			return intent
		}
	}
	return Intent{intent.Action, latest.ref, WholeRun}
}

// prepareOwnEdit judges the run again, and plans one of its proposals. The plan is then that of the own edit's record.
func (w *Writer) prepareOwnEdit(p *prepared) error {
	if rules := p.opened.Rules(); !p.opened.base.IsProject || p.opened.to.IsCopy || rules.Kind.IsMade() || rules.AllOrNone {
		return model.Refuse("only a proposal for this project can be made an own edit")
	}
	in, err := w.judge.readAll(p.opened, p.writer.Status)
	if err != nil {
		return err
	}
	judged := w.judge.judge(in)
	if p.Proposal < 0 || p.Proposal >= len(judged.Items) {
		return model.Refuse("run %s has no proposal %d", p.Run.ID, p.Proposal)
	}
	item := judged.Items[p.Proposal]
	if why := judged.NoOwnEdit(item); why != "" {
		return model.Refuse("%s", why)
	}
	if err := w.checkOwnEdits(); err != nil {
		return err
	}
	p.Own = &Shown{Item: item, Diff: MaskedDiff(item.Change)}
	p.Own.Proposal = maskedProposal(item.Proposal)
	p.restsOn(item.Subject, item.Verdict)

	from := p.opened
	p.delivery.Prepare = func() error { return w.stepThrough(from, *p.Own) }
	p.opened = w.runs.ownEditOf(from.ref, item.Subject.Proposal)
	if p.writer, err = p.writer.Beside(p.opened.to); err != nil {
		return err
	}
	why := fmt.Sprintf("only a person may change this file; from proposal %d of run %s (rules: %s)",
		item.Index, p.Run.ID, item.Subject.Objections)
	p.steps, err = p.writer.PlanOwn(model.ActionOwnEdit, why, noted([]apply.Proposal{toWrite(item)}))
	return err
}

// stepThrough records that the item was seen as it is now, in place of any other decision on it.
func (w *Writer) stepThrough(from opened, shown Shown) error {
	if shown.Mark.Choice == model.Seen && shown.Mark.Subject == shown.Subject {
		return nil
	}
	mark := model.Mark{Choice: model.Seen, Subject: shown.Subject, Who: w.project.Who, At: time.Now().UTC()}
	decision := run.Decision{
		Run: from.ref, File: shown.File, Index: shown.Index, Mark: mark, Reserved: true,
		Justification: maskedLine(shown.Proposal.Justification, run.MaxNote),
	}
	return cmp.Or(from.State().KeepDiff(shown.Subject, shown.Diff), from.State().Record(decision))
}

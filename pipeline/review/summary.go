package review

import (
	"cmp"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/parallel"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/verify"
)

func (o opened) summary() model.RunSummary {
	if o.Lags() {
		_, _ = o.current() // judging the run reports it
	}
	s := o.summaryAt(o.to.Status())
	if err := o.Unsettled(s.State); err != nil {
		s.Problem = err.Error()
	}
	return s
}

func (o opened) summaryAt(status apply.Status, statusErr error) model.RunSummary {
	files, listErr := o.Files()
	problem := cmp.Or(run.CheckID(o.ref.ID), listErr, statusErr)
	choices := make([]model.Choice, len(files))
	if status.State != "" { // once a run has been applied, its decisions no longer set its state
		return o.summaryOf(status, nil, choices, problem)
	}
	marks, marksErr := o.State().Marks()
	dismissal, dismissalErr := o.State().StandingDismissal(o.ref, o.Source, files)
	if len(marks) > 0 && dismissal == nil {
		choices = o.standing(files, marks)
	}
	s := o.summaryOf(status, dismissal, choices, cmp.Or(problem, marksErr, dismissalErr))
	if s.State == model.RunClosed {
		for _, edit := range o.runs.ownEdits(o.ref, marks) {
			s.OwnEdited = s.OwnEdited || edit.status.State == model.RunApplied
		}
	}
	return s
}

// standing returns the decision that counts on each file, as settle would, but without the gate.
func (o opened) standing(files []string, marks map[string]model.Mark) []model.Choice {
	findings, findingsErr := verify.Load(o.State())
	revisions, _ := o.Revisions() // judging the run reports it
	choices := parallel.Map(files, func(file string) model.Choice {
		mark := marks[file]
		then := mark.Subject
		if mark.Choice == "" || then.Revision != len(revisions.Of(file, then.Proposal)) || then.Proposal != o.ProposalHash(file) {
			return ""
		}
		return mark.Choice
	})
	if o.Rules().Kind.IsMade() || !slices.ContainsFunc(choices, func(c model.Choice) bool { return !c.TurnsDown() }) {
		return choices
	}
	ownEdits := o.runs.ownEdits(o.ref, marks)
	for i, lapsed := range parallel.Map(files, func(file string) bool {
		then := marks[file].Subject
		_, refuted := findings.Refutation(then.Proposal, then.Path, then.After)
		mayBeRefuted := findingsErr != nil && then.Revision == 0 && findings[then.Proposal].Outcome != model.Upheld
		return then.Objections == "" && (refuted || mayBeRefuted) ||
			then.Path != "" && store.HashAt(o.pathOf(then.Path)) != then.Before && !ownEdits[then.Proposal].isLive()
	}) {
		if lapsed {
			choices[i] = ""
		}
	}
	return choices
}

func (o opened) summaryOf(status apply.Status, dismissal *run.Dismissal, choices []model.Choice, problem error) model.RunSummary {
	s := model.RunSummary{RunRef: o.ref, CreatedAt: o.CreatedAt(), Kind: o.Rules().Kind, Proposals: len(choices)}
	s.From = o.State().Maker(o.ref)
	switch {
	case status.State != "":
		s.State = status.State
	case problem != nil:
		s.State, s.Problem = model.RunUnreadable, problem.Error()
	case dismissal != nil:
		s.State, s.Reason = model.RunDismissed, dismissal.Reason
	default:
		s.State, s.Undecided = progress(choices, s.Kind, o.Rules().AllOrNone)
	}
	return s
}

// progress says how far the review of a run has come, and how many proposals are undecided.
func progress(choices []model.Choice, kind model.RunKind, allOrNone bool) (model.RunState, int) {
	count := map[model.Choice]int{}
	for _, choice := range choices {
		count[choice]++
	}
	switch undecided := count[""] + count[model.Later]; {
	case len(choices) == 0:
		return model.RunEmpty, 0
	case count[""] == 0 && kind.IsMade():
		return model.RunReady, undecided
	case count[""] == 0 && count[model.Accepted] > 0 && (!allOrNone || count[model.Accepted] == len(choices)):
		return model.RunReady, undecided
	case undecided > 0:
		return model.RunWaiting, undecided
	}
	return model.RunClosed, 0
}

// WithMark returns the run with a decision on one of its proposal files, and its state brought up to date.
func WithMark(judged model.Run, file string, mark model.Mark) model.Run {
	judged.Items = append([]model.Item(nil), judged.Items...)
	for i := range judged.Items {
		if judged.Items[i].File == file {
			judged.Items[i].Mark = mark
		}
	}
	choices := settle(judged.Items)
	if judged.State == model.RunWaiting || judged.State == model.RunReady || judged.State == model.RunClosed {
		judged.State, judged.Undecided = progress(choices, judged.Kind, judged.AllOrNone)
	}
	return judged
}

// settle returns the decision that holds for each of a run's items.
func settle(items []model.Item) []model.Choice {
	model.Settle(items)
	choices := make([]model.Choice, len(items))
	for i, item := range items {
		choices[i] = item.Choice()
	}
	return choices
}

package pipeline

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/runs"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/verify"
)

// Runs lists the runs, oldest first, without judging them. It includes an interrupted run whose folder is elsewhere
// or gone, since that concerns the root.
func (w *Workspace) Runs() ([]model.RunSummary, error) {
	refs, err := w.refs()
	if err != nil {
		return nil, err
	}
	for _, ref := range w.unfinished() {
		if !slices.Contains(refs, ref) {
			refs = append(refs, ref)
		}
	}
	summaries := append(inParallel(refs, w.summarise), w.hermesRuns()...)
	summaries = inParallel(summaries, func(run model.RunSummary) model.RunSummary {
		w.noteDamage(&run)
		return run
	})
	slices.SortFunc(summaries, byAge)
	return summaries, nil
}

func byAge(a, b model.RunSummary) int {
	if order := a.CreatedAt.Compare(b.CreatedAt); order != 0 {
		return order
	}
	return strings.Compare(a.ID, b.ID)
}

// FirstWaiting returns the run to look at first: an interrupted one, since the tree is half written until it is rolled
// back, or else the oldest that needs a person. It is the zero RunRef if there is none. Of the others it reads only the age.
func (w *Workspace) FirstWaiting() (model.RunRef, error) {
	if interrupted := w.Interrupted(); len(interrupted) > 0 {
		return interrupted[0].RunRef, nil
	}
	refs, err := w.refs()
	all := append(inParallel(refs, func(ref model.RunRef) model.RunSummary {
		return model.RunSummary{RunRef: ref, CreatedAt: runs.CreatedAt(ref)}
	}), w.hermesRuns()...)
	slices.SortFunc(all, byAge)
	for _, run := range all {
		if run.State == "" {
			run = w.summarise(run.RunRef)
		}
		if run.State.NeedsPerson() {
			return run.RunRef, nil
		}
	}
	return model.RunRef{}, err
}

func (w *Workspace) unfinished() []model.RunRef {
	return w.recorded(slices.DeleteFunc(w.stateDirs(), func(state string) bool { return !apply.IsPending(state) }))
}

// Interrupted lists the runs whose write was cut short, without reading the others.
func (w *Workspace) Interrupted() []model.RunSummary {
	return slices.DeleteFunc(inParallel(w.unfinished(), w.summarise), func(s model.RunSummary) bool { return s.State != model.RunInterrupted })
}

func inParallel[In, Out any](in []In, do func(In) Out) []Out {
	out := make([]Out, len(in))
	var group errgroup.Group
	workers := runtime.GOMAXPROCS(0)
	for first := range workers {
		group.Go(func() error {
			for i := first; i < len(in); i += workers {
				out[i] = do(in[i])
			}
			return nil
		})
	}
	_ = group.Wait() // nothing above fails
	return out
}

// summarise is quick, because it judges nothing.
func (w *Workspace) summarise(ref model.RunRef) model.RunSummary {
	site := w.site(ref)
	status, err := site.Status()
	return summariseAt(site, status, err)
}

func summariseAt(site apply.Site, status apply.Status, statusErr error) model.RunSummary {
	ref := site.Run
	files, listErr := runs.ProposalFiles(ref)

	choices := make([]model.Choice, len(files))
	var marks map[string]model.Mark
	var dismissal *runs.Dismissal
	var marksErr, dismissalErr error
	if status.State == "" { // once a run has been applied, its decisions no longer set its state
		marks, marksErr = runs.Marks(site.State)
		dismissal, dismissalErr = runs.StandingDismissal(site.State, ref, files)
	}
	if len(marks) > 0 && dismissal == nil {
		choices = standing(site, files, marks)
	}
	problem := cmp.Or(runs.CheckID(ref.ID), listErr, statusErr, marksErr, dismissalErr)
	return summary(site, status, dismissal, choices, problem)
}

// standing returns the decision that counts on each file, as settle would, but without the gate.
func standing(site apply.Site, files []string, marks map[string]model.Mark) []model.Choice {
	findings, findingsErr := verify.Load(site.State)
	revisions, _ := loadRevisions(site) // judging the run reports it
	choices := inParallel(files, func(file string) model.Choice {
		mark := marks[file]
		if then := mark.Subject; mark.Choice == "" || then.Revision != len(revisions.Of(file, then.Proposal)) || then.Proposal != proposalHash(site, file) {
			return ""
		}
		return mark.Choice
	})
	if !slices.ContainsFunc(choices, func(c model.Choice) bool { return !c.TurnsDown() }) {
		return choices
	}
	for i, lapsed := range inParallel(files, func(file string) bool {
		then := marks[file].Subject
		_, refuted := findings.Refutation(then.Proposal, then.Path, then.After)
		mayBeRefuted := findingsErr != nil && then.Revision == 0 && findings[then.Proposal].Outcome != model.Upheld
		return then.Objections == "" && (refuted || mayBeRefuted) ||
			then.Path != "" && hashAt(filepath.Join(site.Root, then.Path)) != then.Before
	}) {
		if lapsed {
			choices[i] = ""
		}
	}
	return choices
}

func hashAt(path string) model.Hash {
	content, _ := store.Read(path, store.MaxFile) // an unreadable file has no hash
	return content.Hash()
}

func summary(site apply.Site, status apply.Status, dismissal *runs.Dismissal, choices []model.Choice, problem error) model.RunSummary {
	s := model.RunSummary{RunRef: site.Run, CreatedAt: runs.CreatedAt(site.Run), Proposals: len(choices)}
	switch {
	case status.State != "":
		s.State = status.State
	case problem != nil:
		s.State, s.Problem = model.RunUnreadable, problem.Error()
	case dismissal != nil:
		s.State, s.Reason = model.RunDismissed, dismissal.Reason
	default:
		s.State, s.Undecided = progress(choices, site.FromHermes)
	}
	return s
}

// progress says how far the review of a run has come, and how many proposals are undecided.
func progress(choices []model.Choice, allOrNone bool) (model.RunState, int) {
	count := map[model.Choice]int{}
	for _, choice := range choices {
		count[choice]++
	}
	switch undecided := count[""] + count[model.Later]; {
	case len(choices) == 0:
		return model.RunEmpty, 0
	case count[""] == 0 && count[model.Accepted] > 0 && (!allOrNone || count[model.Accepted] == len(choices)):
		return model.RunReady, undecided
	case undecided > 0:
		return model.RunWaiting, undecided
	}
	return model.RunClosed, 0
}

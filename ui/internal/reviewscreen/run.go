package reviewscreen

import (
	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/branch"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/list"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

type pane int

const (
	readingPane pane = iota
	proposalsPane
	evidencePane
	panes
)

const stillJudging = "the run is still being judged"

// runView is one run, open for review. It keeps up with the disk, all but the page that is being read.
type runView struct {
	shared

	run         model.Run
	problem     error
	judging     work.Single
	judged      bool
	closed      bool
	comparing   work.Single
	attributing work.Single
	committing  work.Single
	uncommitted bool
	// outdatedReport is the last report that was given before the latest decision.
	outdatedReport *branch.Report
	// lock and unstepped follow from run, and are kept because a run can have thousands of proposals.
	lock      string
	unstepped int

	proposals    proposalList
	evidence     evidenceList
	readingWidth int
	focus        pane
	zoomed       bool

	// page is the proposal being read, and pages those that have been laid out, by file.
	page  *page
	pages map[string]*page
	// startAt is the file of the proposal to open on, if not the first.
	startAt string
}

func newRunView(s shared, ref model.RunRef) *runView {
	v := &runView{shared: s, pages: map[string]*page{}, lock: stillJudging}
	v.run.RunRef = ref
	v.proposals = proposalList{theme: s.env.Theme, run: &v.run, maskedPaths: map[string]string{}}
	v.proposals.cursor = list.List{Headed: true, OnMove: v.turnToSelected}
	v.evidence = evidenceList{env: s.env, service: s.services.Evidence, run: ref, cursor: list.List{Quiet: true}}
	return v
}

func (v *runView) refresh() {
	ref, held := v.run.RunRef, v.run.Items
	if !v.judged && !v.judging.Busy() && v.startAt == "" {
		work.Read(v.env.Queue, func() (*model.Run, error) {
			run, ok, err := v.services.Judge.Preview(ref)
			if !ok {
				return nil, err
			}
			return &run, err
		}, func(run *model.Run, err error) {
			if run != nil && err == nil && !v.closed && !v.judged { // Judge meets any error again, and reports it
				v.setRun(*run)
				v.turnToSelected()
			}
		})
	}
	work.Read(v.env.Queue.Single(&v.judging, v.refresh), func() (model.Run, error) {
		return v.services.Judge.Run(ref, held...)
	}, v.setJudged)
}

func (v *runView) setJudged(run model.Run, err error) {
	if v.closed {
		return
	}
	v.problem = err
	if err != nil {
		run = model.Run{}
		run.RunRef, run.State, run.Problem = v.run.RunRef, model.RunUnreadable, err.Error()
	}
	if more := len(run.Items) - len(v.run.Items); more > 0 && v.judged {
		v.env.Announce(draw.Count(more, "new "+run.Kind.Noun()) + " in Review.")
	}
	wasPartial, first := v.run.Partial, !v.judged
	v.judged = true
	v.setRun(run)
	v.relist()
	v.env.Follow(run)
	v.findAuthors()
	findCommit(v)
	if first {
		v.outlineRuns()
	}

	if v.page == nil || v.page.givesWayTo(v.proposals.selected(), wasPartial) {
		source := v.evidence.open
		v.turnToSelected()
		v.evidence.open = source
	}
}

// expectVerdict notes that the reviewer has asked for something that can change what the page says.
func (v *runView) expectVerdict() {
	if v.page != nil {
		v.page.rejudging = true
	}
}

func (v *runView) setRun(run model.Run) {
	v.run, v.lock, v.unstepped = run, run.Lock(), run.Unstepped()
	if v.run.Partial {
		v.lock = stillJudging
	}
	v.evidence.set(run)
	if v.run.Partial {
		v.relist()
	}
}

// relist lists the proposals anew. The one being read stays listed and selected.
func (v *runView) relist() {
	if v.page == nil {
		v.proposals.relist(v.startAt)
		return
	}
	v.proposals.relist(v.page.item.File)
	v.page.stale = !v.page.shows(v.proposals.selected())
}

// setFilter moves on from the proposal being read, unless it passes or nothing does.
func (v *runView) setFilter(query string) {
	l := &v.proposals
	if err := l.filter.Set(query); err != nil {
		v.env.Fail(err)
		return
	}
	l.relist("")
	switch {
	case len(l.entries) == 0:
		v.env.Warn("No proposal matches.")
		v.relist()
	case v.page != nil && l.placeOf(v.page.item.Index) >= 0:
		v.relist()
	default:
		l.cursor.Reset(len(l.entries), 0)
		v.turnToSelected()
	}
}

// turnToSelected shows the selected proposal as it is now, and gets the next one ready.
func (v *runView) turnToSelected() {
	l := &v.proposals
	if len(l.entries) == 0 {
		v.page = nil
		return
	}
	v.evidence.open = nil
	v.page = v.pageOf(l.selected())
	if next := l.cursor.At() + 1; next < len(l.entries) {
		v.pageOf(l.itemAt(next))
	}
	v.findRivals()
}

func (v *runView) pageOf(item model.Item) *page {
	p, kind, look := v.pages[item.File], v.run.Kind, *v.look
	if same := p != nil && p.shows(item); !same || p.look != look || p.item.Author != item.Author {
		const kept = 200
		if len(v.pages) > kept {
			clear(v.pages)
		}
		// A change that was shown whole need not be read again for another look at it.
		read := same && p.text != nil && p.allShown()
		p = &page{item: item, kind: kind, look: look}
		v.pages[item.File] = p
		work.Background(v.env.Queue, func() (layout, error) {
			return layOut(v.env.Theme, kind, item, look), nil
		}, func(l layout, _ error) {
			p.layout = l
			if read {
				p.objections, p.mustShow = 0, 0
			}
		})
	}
	p.stale = false
	return p
}

// step moves to another proposal, from any pane.
func (v *runView) step(by int) {
	was := v.page
	v.proposals.cursor.Move(by)
	covered := v.evidence.open != nil
	v.turnToSelected()
	if v.page != was || covered {
		return
	}
	noun := v.run.Kind.Noun()
	switch {
	case by < 0:
		v.env.Warn("This is the first " + noun + ".")
	case v.unstepped > 0 && v.run.Frozen() == "":
		v.env.Warn("This is the last " + noun + ". Press . for the next unread one.")
	default:
		v.env.Warn("This is the last " + noun + ".")
	}
}

// stepToUnread moves to the next proposal that has not been stepped through, going round at the end.
func (v *runView) stepToUnread() {
	l := &v.proposals
	for n := range l.entries {
		if at := (l.cursor.At() + 1 + n) % len(l.entries); l.itemAt(at).Choice() == "" {
			l.cursor.Reset(len(l.entries), at)
			v.turnToSelected()
			return
		}
	}
	v.env.Warn("The filter hides the unread proposals.")
}

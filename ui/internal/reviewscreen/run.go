package reviewscreen

import (
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/list"
	"github.com/refine-tui/refine-tui/ui/internal/sieve"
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

	run       model.Run
	problem   error
	judging   work.Single
	judged    bool
	closed    bool
	comparing work.Single
	// lock and unstepped follow from run, and are kept because a run can have thousands of proposals.
	lock      string
	unstepped int
	sources   []listedSource

	sieve sieve.Sieve
	// entries are the proposals that are listed, in the list's order.
	entries             []sieve.Entry
	maskedPaths         map[string]string
	readingWidth        int
	proposals, evidence list.List
	focus               pane
	zoomed              bool

	// page is the proposal being read, and pages those that have been laid out, by file.
	page  *page
	pages map[string]*page
	// source is the piece of evidence that covers the page, if one is open.
	source *sourceView
}

func newRunView(s shared, ref model.RunRef) *runView {
	v := &runView{shared: s, pages: map[string]*page{}, maskedPaths: map[string]string{}, lock: stillJudging, proposals: list.List{Headed: true}}
	v.run.RunRef = ref
	v.proposals.OnMove, v.evidence.Quiet = v.turnToSelected, true
	return v
}

func (v *runView) close() { v.closed = true }

func (v *runView) refresh() {
	ref, held := v.run.RunRef, v.run.Items
	if !v.judged && !v.judging.Busy() {
		work.Read(v.env.Queue, func() (*model.Run, error) {
			run, ok, err := v.env.Workspace.Glimpse(ref)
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
	work.Look(v.env.Queue, &v.judging, v.refresh, func() (model.Run, error) { return v.env.Workspace.Judge(ref, held...) }, v.setJudged)
}

func (v *runView) setJudged(run model.Run, err error) {
	if v.closed {
		return
	}
	if v.problem = err; err != nil {
		run = model.Run{RunSummary: model.RunSummary{RunRef: v.run.RunRef, State: model.RunUnreadable, Problem: err.Error()}}
	}
	if more := len(run.Items) - len(v.run.Items); more > 0 && v.judged {
		v.env.Announce(draw.Count(more, "new proposal") + " in this run.")
	}
	wasGlimpsed, first := v.run.Glimpsed, !v.judged
	v.judged = true
	v.setRun(run)
	v.sift()
	v.env.Follow(run)
	if first {
		v.resurvey()
	}

	// A glimpse knows nothing of the other proposals, so what the whole run adds to its page is no news from the disk.
	// Nobody is reading a page that is not there, or that only says that its proposal is on its way.
	if p := v.page; p == nil || p.text == nil || p.item.Arriving || p.item.Pending || p.revising && p.item.Revision != v.selected().Revision || wasGlimpsed && p.hasChangeOf(v.selected()) {
		v.turnToSelected()
	}
}

func (v *runView) setRun(run model.Run) {
	v.run, v.lock, v.unstepped = run, run.Lock(), run.Unstepped()
	if v.run.Glimpsed {
		v.lock = stillJudging
	}
	v.sources = sourcesOf(run)
	v.evidence.Reset(len(v.sources), v.evidence.At())
	if v.run.Glimpsed {
		v.sift()
	}
}

// sift lists the proposals anew. The one being read stays listed and selected.
func (v *runView) sift() {
	reading := -1
	if v.page != nil {
		reading = slices.IndexFunc(v.run.Items, func(item model.Item) bool { return item.File == v.page.item.File })
	}
	v.entries = v.sieve.Sift(len(v.run.Items), func(i int) sieve.Facts {
		item := v.run.Items[i]
		_, state, _ := strings.Cut(standingOf(v.env.Theme, v.run, item).Text, " ")
		return sieve.Facts{State: state, Targets: []string{v.masked(targetOf(item))}, At: v.run.CreatedAt}
	}, reading)
	at := slices.IndexFunc(v.entries, func(e sieve.Entry) bool { return e.Index == reading })
	if at < 0 {
		at = v.proposals.At()
	}
	if v.proposals.Reset(len(v.entries), at); v.page != nil {
		v.page.stale = !v.page.shows(v.selected())
	}
}

// filter moves on from the proposal being read, unless it passes or nothing does.
func (v *runView) filter(query string) {
	if err := v.sieve.Filter(query); err != nil {
		v.env.Fail(err)
		return
	}
	reading := v.page
	v.page = nil
	v.sift()
	if len(v.entries) == 0 || reading != nil && slices.ContainsFunc(v.entries, func(e sieve.Entry) bool { return e.Index == reading.item.Index }) {
		if len(v.entries) == 0 {
			v.env.Warn("No proposal matches.")
		}
		v.page = reading
		v.sift()
		return
	}
	v.proposals.Reset(len(v.entries), 0)
	v.turnToSelected()
}

func (v *runView) itemAt(i int) model.Item { return v.run.Items[v.entries[i].Index] }

func (v *runView) selected() model.Item {
	if len(v.entries) == 0 {
		return model.Item{}
	}
	return v.itemAt(v.proposals.At())
}

// turnToSelected shows the selected proposal as it is now, and gets the next one ready.
func (v *runView) turnToSelected() {
	if v.page = nil; len(v.entries) == 0 {
		return
	}
	v.source, v.page = nil, v.pageOf(v.selected())
	if next := v.proposals.At() + 1; next < len(v.entries) {
		v.pageOf(v.itemAt(next))
	}
	v.findRivals()
}

func (v *runView) pageOf(item model.Item) *page {
	p, look := v.pages[item.File], *v.look
	if same := p != nil && p.shows(item); !same || p.look != look {
		const kept = 200
		if len(v.pages) > kept {
			clear(v.pages)
		}
		// A change that was shown whole need not be read again for another look at it.
		read := same && p.text != nil && p.allShown()
		p = &page{item: item, look: look}
		v.pages[item.File] = p
		work.Aside(v.env.Queue, func() (layout, error) { return layOut(v.env.Theme, item, look), nil }, func(l layout, _ error) {
			if p.layout = l; read {
				p.mustShow = 0
			}
		})
	}
	p.stale = false
	return p
}

// step moves to another proposal, from any pane.
func (v *runView) step(by int) {
	was := v.page
	v.proposals.Move(by)
	covered := v.source != nil
	if v.turnToSelected(); v.page != was || covered {
		return
	}
	switch {
	case by < 0:
		v.env.Warn("This is the first proposal.")
	case v.unstepped > 0 && v.run.Frozen() == "":
		v.env.Warn("This is the last proposal. Press . for the next unread one.")
	default:
		v.env.Warn("This is the last proposal.")
	}
}

// stepToUnread moves to the next proposal that has not been stepped through, going round at the end.
func (v *runView) stepToUnread() {
	for n := range v.entries {
		if at := (v.proposals.At() + 1 + n) % len(v.entries); v.itemAt(at).Choice() == "" {
			v.proposals.Reset(len(v.entries), at)
			v.turnToSelected()
			return
		}
	}
	v.env.Warn("The filter hides the unread proposals.")
}

package reviewscreen

import (
	"slices"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/review"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

// pin takes the first baselines, if there are none, and says what it took on trust.
func (s *Screen) pin() {
	work.Write(s.env.Queue, s.services.Runs.Pin, func(pinned review.Pinned, err error) {
		if err != nil {
			s.env.Fail(err)
		}
		s.takenAsFound = pinned.Found
		s.tellOfFirstStart()
		if pinned != (review.Pinned{}) {
			s.list()
		}
	})
	s.lookNowAndThen()
}

// tellOfFirstStart waits while a proposal is being read, whose keys need the footer.
func (s *Screen) tellOfFirstStart() {
	if s.takenAsFound > 0 && (s.open == nil || s.open.run.Kind == model.OnDisk) {
		s.env.Announce("First start: trusting " + draw.Count(s.takenAsFound, "agent file") + " outside git. Later changes wait in Review.")
		s.takenAsFound = 0
	}
}

// lookNowAndThen finds a new agent file in a folder that has had none, and so is not watched.
func (s *Screen) lookNowAndThen() {
	s.env.After(2*time.Minute, func() {
		s.Refresh()
		s.lookNowAndThen()
	})
}

// awaitsPutBack reports whether a file is marked to be put back, and is still on disk as it was found.
func awaitsPutBack(run model.Run) bool {
	isMarked := func(item model.Item) bool { return item.Choice() == model.Rejected && !isPlugins(item) }
	return run.Kind == model.OnDisk && run.Frozen() == "" && slices.ContainsFunc(run.Items, isMarked)
}

// HasUnconfirmed reports whether changes on disk have been decided on, but have yet to be kept or put back.
func (s *Screen) HasUnconfirmed() bool {
	isBegun := func(r model.RunSummary) bool {
		return r.Kind == model.OnDisk && r.Frozen() == "" && r.Undecided < r.Proposals
	}
	if s.open != nil && s.open.run.Kind == model.OnDisk {
		return isBegun(s.open.run.RunSummary)
	}
	return slices.ContainsFunc(s.runs, isBegun)
}

// findAuthors reads the logs in the background, since they can be large.
func (v *runView) findAuthors() {
	if v.closed || v.run.Kind != model.OnDisk || !v.run.State.NeedsPerson() {
		return
	}
	ref := v.run.RunRef
	work.Background(v.env.Queue.Single(&v.attributing, v.findAuthors), func() (bool, error) {
		return v.services.Runs.FindAuthors(v.env.Context, ref), nil
	}, func(news bool, _ error) {
		if news && !v.closed {
			v.refresh()
		}
	})
}

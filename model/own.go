package model

import "slices"

// IsOnlyReserved reports whether all that is held against a change is that only a person may make it.
func (v Verdict) IsOnlyReserved() bool {
	return len(v.Objections) > 0 && !slices.ContainsFunc(v.Objections, func(f Finding) bool { return f.Class != Reserved })
}

// NoOwnEdit says why a person cannot make a proposal of the run an edit of their own, or "" if they can.
func (run Run) NoOwnEdit(item Item) string {
	switch {
	case run.Kind.IsMade():
		return "this change has been made already"
	case run.Frozen() != "" && run.State != RunApplied:
		return run.Frozen()
	case item.Outcome == OwnEdited:
		return "you have made this edit already; u rolls it back"
	case item.Arriving || item.Pending || item.File == "":
		return "there is no judged proposal here"
	case item.Verdict.Passed:
		return "this proposal passed the gate, so it needs no own edit; y accepts it, and A applies it"
	case item.Verdict.Has(Power):
		return "this gives an agent more power, which refine-tui never writes. " +
			"If you want it, edit the file yourself; the edit then waits in Review as a change on disk"
	case !item.Verdict.IsOnlyReserved():
		return "this proposal has a flaw, so it is never written; e lets you mend it"
	case item.Change.Before == item.Change.After:
		return "this proposal changes nothing"
	}
	return ""
}

// HasOwnEdit reports whether one of the run's proposals is in the tree as a person's own edit.
func (run Run) HasOwnEdit() bool {
	return slices.ContainsFunc(run.Items, func(item Item) bool { return item.Outcome == OwnEdited })
}

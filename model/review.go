package model

import (
	"fmt"
	"slices"
)

// Choice returns the decision that holds for the item, or "" if there is none or it has lapsed.
func (item Item) Choice() Choice {
	if item.Arriving || item.Lapse() != "" {
		return ""
	}
	return item.Mark.Choice
}

// Lapse says what has changed since the item was decided, or "" if nothing has.
func (item Item) Lapse() string {
	then, now := item.Mark.Subject, item.Subject
	switch {
	case item.Mark.Choice == "":
		return ""
	case then.Proposal != now.Proposal:
		return "the proposal changed"
	case then.Revision != now.Revision:
		return "the revision changed"
	case item.Closed && (item.Mark.Choice == Rejected || then.Objections == now.Objections):
		return ""
	case then.Path != now.Path || then.Before != now.Before || then.After != now.After:
		return "the target changed"
	case then.Objections != now.Objections:
		return "the gate's verdict changed"
	case now.Dispute != "" && now.Dispute != then.Dispute:
		return "gate-results.json changed"
	}
	return ""
}

// Settle sets Closed on a run's items. While every proposal is turned down, a change to a target reopens none.
// Once one is decided otherwise, the others must have been stepped through as they are now.
func Settle(items []Item) {
	closed := !slices.ContainsFunc(items, func(item Item) bool {
		then, now := item.Mark.Subject, item.Subject
		return !item.Mark.Choice.TurnsDown() || then.Proposal != now.Proposal || then.Revision != now.Revision
	})
	for i := range items {
		items[i].Closed = closed
	}
}

// Chosen returns the items of the run for which choice holds, in order.
func (run Run) Chosen(choice Choice) []Item {
	var items []Item
	for _, item := range run.Items {
		if item.Choice() == choice {
			items = append(items, item)
		}
	}
	return items
}

// Unstepped counts the proposals that the reviewer has yet to step through.
func (run Run) Unstepped() int { return count(run, "") }

func count(run Run, choice Choice) (n int) {
	for _, item := range run.Items {
		if item.Choice() == choice {
			n++
		}
	}
	return n
}

// Frozen says why the run takes no decisions, or "" if it does.
func (run RunSummary) Frozen() string {
	if run.Kind == OnDisk && run.State == RunApplied {
		return "these changes have been confirmed; R undoes that"
	} else if run.Kind == OnDisk && run.State == RunRolledBack {
		return "these changes wait again in the next run; > goes there"
	}
	switch run.State {
	case RunApplied:
		return "this run is applied; roll it back first"
	case RunInterrupted:
		return "a write was interrupted; roll this run back first"
	case RunRequested:
		return "this run is in a pull request; a rewrite needs a new draft"
	case RunDismissed:
		return "this run is dismissed; reopen it first"
	case RunUnreadable:
		return run.Problem
	default:
		return ""
	}
}

// Lock says why the run cannot be applied, or "" if it can.
func (run Run) Lock() string {
	if why := run.Frozen(); why != "" {
		return why
	}
	switch unread := run.Unstepped(); {
	case len(run.Items) == 0:
		return "this run has no " + run.Kind.Noun() + "s"
	case unread == 1:
		return "1 " + run.Kind.Noun() + " still unread"
	case unread > 1:
		return fmt.Sprintf("%d %ss still unread", unread, run.Kind.Noun())
	case run.Kind.IsMade():
		return ""
	case count(run, Accepted) == 0:
		return "nothing is accepted"
	case run.AllOrNone && count(run, Accepted) < len(run.Items):
		return "a record is applied all or none"
	}
	return ""
}

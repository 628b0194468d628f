package reviewscreen

import "github.com/refine-tui/refine-tui/model"

// wording is what the screen calls things in one kind of run.
type wording struct {
	// accept and reject are the footer's words for y and x, confirm its word for A, and undo for R.
	accept, reject, confirm, undo       string
	acceptHelp, rejectHelp, confirmHelp string
	laterHelp                           string
	// askReason is the prompt after x, which asks nothing if it is empty.
	askReason string
}

func wordingOf(kind model.RunKind) wording {
	switch kind {
	case model.OnDisk:
		return wording{
			accept: "keep", reject: "put back", confirm: "confirm", undo: "undo",
			acceptHelp:  "keep, once every row of the change has been shown",
			rejectHelp:  "put back what you last reviewed",
			laterHelp:   "leave for later: the file stays as it is, and goes on waiting",
			confirmHelp: "list what will be kept and put back; Y then does it",
		}
	case model.OnBranch:
		return wording{
			accept: "looks fine", reject: "object", confirm: "report",
			acceptHelp:  "say that it looks fine, once every row of the change has been shown",
			rejectHelp:  "object, with a reason",
			laterHelp:   "pass over it, with no opinion",
			confirmHelp: "show the report of your review",
			askReason:   "Object. Reason: ",
		}
	default:
		return wording{
			accept: "accept", reject: "reject", confirm: "apply", undo: "roll back",
			acceptHelp:  "accept, once every row of the change has been shown",
			rejectHelp:  "reject, with a reason if you like",
			laterHelp:   "leave for later: it moves to a follow-up run at apply",
			confirmHelp: "list what will be written; Y then applies it",
			askReason:   "Reject. Reason, if any: ",
		}
	}
}

func (v *runView) wording() wording {
	w := wordingOf(v.run.Kind)
	if v.run.Destination != "" {
		w.confirm = "promote"
	}
	return w
}

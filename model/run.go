package model

import "time"

// RunRef locates a run: its id and its folder.
type RunRef struct {
	ID  string `json:"run"`
	Dir string `json:"dir"`
}

// RunState says how far a run has come.
type RunState string

// The states of a run.
const (
	RunWaiting     RunState = "waiting"      // a proposal still needs a decision
	RunReady       RunState = "ready"        // all are stepped through, and some accepted
	RunClosed      RunState = "closed"       // all are stepped through, and none is left to apply
	RunDismissed   RunState = "dismissed"    // a reviewer set it aside unread; see Reason
	RunEmpty       RunState = "empty"        // it has no proposals
	RunApplied     RunState = "applied"      // some of its changes are in the tree
	RunRequested   RunState = "pull-request" // its changes went to a catalog, as a request
	RunRolledBack  RunState = "rolled-back"  // it was applied and undone
	RunInterrupted RunState = "interrupted"  // an apply or rollback was cut short
	RunUnreadable  RunState = "unreadable"   // see Problem
)

// NeedsPerson reports whether a run in this state is waiting for somebody.
func (s RunState) NeedsPerson() bool {
	return s == RunWaiting || s == RunReady || s == RunInterrupted
}

// RunKind says whether a run's changes are proposed, or have been made already.
type RunKind string

// The kinds of run.
const (
	Proposed RunKind = ""       // accepted changes are written
	OnDisk   RunKind = "disk"   // accepted changes are kept, and rejected ones put back
	OnBranch RunKind = "branch" // nothing is written, and the decisions become a report
)

// IsMade reports whether the changes exist already, so that an objection informs the decision and does not make it.
func (k RunKind) IsMade() bool { return k != Proposed }

// Word is what a person would call a choice in this kind of run.
func (k RunKind) Word(c Choice) string {
	switch {
	case k == OnDisk && c == Accepted:
		return "keep"
	case k == OnDisk && c == Rejected:
		return "put back"
	case k == OnBranch && c == Accepted:
		return "fine"
	case k == OnBranch && c == Rejected:
		return "objected"
	}
	return string(c)
}

// Noun is what a run of this kind is a list of.
func (k RunKind) Noun() string {
	if k.IsMade() {
		return "change"
	}
	return "proposal"
}

// Author says who made a change that exists already, as far as that is known.
type Author struct {
	// Text is a masked sentence, or "" if nothing is known.
	Text string
	// Turn is the agent's turn that made it, if one did.
	Turn TurnRef
}

// RunSummary is what is known of a run without judging it.
type RunSummary struct {
	RunRef
	State     RunState  `json:"state"`
	Kind      RunKind   `json:"kind,omitempty"`
	CreatedAt time.Time `json:"createdAt"`
	Proposals int       `json:"proposals"`
	Undecided int       `json:"undecided"`
	Problem   string    `json:"problem,omitempty"`
	// Reason says why the run was dismissed.
	Reason string `json:"reason,omitempty"`
	// From is where a run of proposals was made, if that is known.
	From Maker `json:"-"`
	// OwnEdited is set on a closed run of which an own edit stands.
	OwnEdited bool `json:"-"`
}

// Maker is a place where runs are made.
type Maker int

// The makers of runs. The zero Maker is a model, or another tool.
const (
	FromLesson Maker = iota + 1
	FromSkills
	FromAgent
)

// Name says what the run is. Only the proposals of a model or another tool need their id to be told apart.
func (s RunSummary) Name() string {
	switch {
	case s.Kind == OnDisk:
		return "Changes on disk"
	case s.Kind == OnBranch:
		return "Changes on a branch"
	case s.From == FromLesson:
		return "Fix for a lesson"
	case s.From == FromSkills:
		return "Your change in Skills"
	case s.From == FromAgent:
		return "An agent's proposal"
	}
	return "Proposals " + s.ID
}

// Standing is what a person would call the run's state.
func (s RunSummary) Standing() RunState {
	if s.Kind == OnDisk && s.State == RunApplied {
		return RunConfirmed
	}
	return s.State
}

// RunConfirmed is the Standing of changes on disk that have been kept or put back.
const RunConfirmed RunState = "confirmed"

// Outline is what a list of runs shows beyond a RunSummary.
type Outline struct {
	Targets []string
	// Summary is one masked line that says what a run of one proposal, or one of Hermes's records, is about.
	Summary string
	// Stale marks a run that needs a person, in which no proposal's diff applies any more.
	Stale bool
}

// Rival is a waiting proposal that stands in the way of another.
type Rival struct {
	Run           RunRef
	Index         int
	Justification string
	Diff          Diff
	// GoesStale marks one that no longer applies once the other is applied.
	GoesStale bool
}

// Run is a run as the gate has just judged it.
type Run struct {
	RunSummary
	Manifest Manifest
	// ManifestProblem says why the evidence manifest could not be read.
	ManifestProblem string
	Items           []Item
	// Room is where several proposers talked the run over. It has no Path if they did not, and cannot be cited.
	Room Source
	// Partial marks a run of which only the first proposal has been judged, and hastily. It takes no decision.
	Partial bool
	// Foreign marks a run that another tool applied.
	Foreign bool
	// AllOrNone marks a run that is applied only if every proposal is accepted, as a record of Hermes's is.
	AllOrNone bool
	// CanRestore reports whether the run has a rollback that can be undone.
	CanRestore bool
	// Destination names the catalog that the run is bound for, if it is, and Request is what was opened there.
	Destination string
	Request     PullRequest
}

// Item is one proposal of a run, with all that is known of it.
type Item struct {
	Index    int    // its place in the run, from 0
	File     string // its name in the proposals folder
	Proposal Proposal
	Verdict  Verdict
	// Change has no Path when the target is unknown, and equal sides when there is no result.
	Change   Change
	Effects  []Consequence
	Excerpts []Excerpt
	// Notable lists what to read first in a long change: new commands, addresses and scripts, each with its line.
	Notable []Finding
	// Author is set for a change that has been made already.
	Author Author
	// Verification is shown beside the verdict. A refutation is among its objections too.
	Verification Verification
	// Rivals are a few of the proposals that change the same lines.
	Rivals []int
	// Arriving marks a proposal whose file, or whose run's manifest, is still being written.
	Arriving bool
	// Pending marks a proposal that is known only by its file's name so far.
	Pending bool
	// Revision is the reviewer's version of the change, which Proposal.Diff, Change and Verdict are then about.
	Revision Revision
	// Subject is what a decision on the item would be about, and Mark the last decision made.
	Subject Subject
	Mark    Mark
	// Closed marks an item of a run whose proposals were all turned down, so that nothing can be written on its Mark.
	Closed  bool
	Outcome Outcome
}

// Revision says who changed a proposal's result, and when. Number counts from 1, and is 0 for the original.
type Revision struct {
	Number int
	Who    string
	At     time.Time
}

// ReplacesRevised warns of a proposal whose file was rewritten after a reviewer had revised it.
const ReplacesRevised Rule = "replaces-revised"

// Outcome is what has become of a proposal in the tree.
type Outcome string

// The outcomes of a proposal. The zero Outcome is one that was never applied.
const (
	Applied    Outcome = "applied"
	RolledBack Outcome = "rolled-back"
	OwnEdited  Outcome = "own-edit" // refused, and then made by a person
)

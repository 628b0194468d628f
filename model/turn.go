package model

import "time"

// Turn is one request to an agent, its tool calls and its answer, whichever host logged it.
type Turn struct {
	TurnRef
	// At is zero if the log does not say.
	At   time.Time
	Host string
	// Channel is the channel's name, or for a host that has none the host's.
	Channel, User, Thread string
	Request, Answer       string
	// Session is the same for a session and for all that resume it, fork it or are its subagents. Cwd is where the agent worked.
	Session, Cwd string
	// Remarks are what the person typed while the turn was under way.
	Remarks []Remark
	// Notes are what the agent said before its Answer.
	Notes []Remark
	// Relayed is set if no person typed the Request: an agent handed it to a subagent, or the host passed on a plan.
	Relayed bool
	// Error is the host's report of why the agent could not answer.
	Error string
	// Undone is set if the person took the turn back.
	Undone  bool
	Steps   []Step
	Lessons []Sign
	// LastLine is the last line of File that belongs to the turn.
	LastLine int
	// Skills names the skills that were loaded without a tool call, as by a typed /name.
	Skills []string
	// Extra is a JSON object of a captured turn's other fields, such as calls, or "".
	Extra string
}

// Remark is something said in the middle of a turn, at a line of its log.
type Remark struct {
	Text string
	Line int
	// After counts the steps that came before it.
	After int
}

// TurnRef locates a turn by its first line, which counts from 1.
type TurnRef struct {
	File string
	Line int
}

// Step is a tool call and what came of it.
type Step struct {
	Tool string
	// Args is the arguments as JSON, which a log may have cut short. Summary is the one that tells most: the command or path.
	Args, Summary string
	Disposition   Disposition
	Result        string
	// Words is what a person said in refusing the step.
	Words string
	// Skill names the skill that the step loaded, and Agent the agent that it asked for.
	Skill, Agent string
	// Line holds the call, and ResultLine the result, if there is one.
	Line, ResultLine int
}

// Disposition says what came of a step. A shmobster log has further ones, which Kind sorts into these.
type Disposition string

// The dispositions.
const (
	Ran     Disposition = "ran"
	Failed  Disposition = "failed"
	Denied  Disposition = "denied"  // a person refused
	Blocked Disposition = "blocked" // a rule refused
	Parked  Disposition = "parked"  // it waits for a person
	Unknown Disposition = "unknown" // no result was logged
)

// Kind returns the one of the six dispositions that d is a case of.
func (d Disposition) Kind() Disposition {
	switch d {
	case Ran, Failed, Denied, Blocked, Parked:
		return d
	case "ok", "approved":
		return Ran
	case "error", "approved-failed":
		return Failed
	case "refused":
		return Blocked
	default:
		return Unknown
	}
}

// IsProblem reports whether the step did not go as the agent meant.
func (d Disposition) IsProblem() bool { return d.Kind() != Ran && d.Kind() != Unknown }

// Sign is a reason to think that a turn is worth learning from.
type Sign struct {
	Kind SignKind
	// Detail is a sentence that says what happened.
	Detail string
}

// SignKind names a pattern that marks a turn.
type SignKind string

// The kinds of Sign.
const (
	FailedThenWorked SignKind = "failed-then-worked"
	RefusedWithWords SignKind = "refused-with-reason"
	RepeatedFailure  SignKind = "repeated-failure"
)

// Skips counts the lines of some logs that could not be read, and holds the first few.
type Skips struct {
	Count int
	First []SkippedLine
}

// SkippedLine is a line of a log that could not be read.
type SkippedLine struct {
	File   string
	Line   int
	Reason string
}

package model

import "time"

// Card is a question that waits for a trusted person.
type Card struct {
	ID      string    `json:"id"`
	Kind    CardKind  `json:"kind"`
	State   CardState `json:"state"`
	Channel string    `json:"channel"`
	Thread  string    `json:"thread"`
	// ThreadGuessed marks a card whose thread the host did not name, until its id is found in a log.
	ThreadGuessed bool `json:"threadGuessed,omitempty"`
	// Client is the name that the agent's host gave our server.
	Client string `json:"client,omitempty"`
	// Worktree is the linked work tree that the agent flagged in, which may be gone by now.
	Worktree string `json:"worktree,omitempty"`
	// Name is the skill's, and Why the reason that the card was raised.
	Name     string    `json:"name,omitempty"`
	Why      string    `json:"why"`
	RaisedAt time.Time `json:"raisedAt"`
	// Command is exactly what would run in the folder Dir, and Network says whether it would get the network.
	Command string `json:"command,omitempty"`
	Dir     string `json:"dir,omitempty"`
	Network bool   `json:"network,omitempty"`
	// ExpiresAt is when a command that nobody has answered is given up.
	ExpiresAt time.Time `json:"expiresAt,omitzero"`
	// Events says who did what to the card, oldest first. Refused attempts are among them.
	Events []CardEvent `json:"events"`
	// Draft is the run that holds the drafted skill.
	Draft   RunRef      `json:"draft,omitzero"`
	Request PullRequest `json:"request,omitzero"`
	// ReadOnly marks a card of another program's.
	ReadOnly bool `json:"readOnly,omitempty"`
	// NotifyProblem says why the notify command failed on this card.
	NotifyProblem string `json:"notifyProblem,omitempty"`
}

// Receipt is the answer to a flag, in shmobster's form. Wherever it is logged, it ties the card to that thread.
func (c Card) Receipt() string { return "flagged [" + c.ID + "] `" + c.Name + "`" }

// HasChannel reports whether the card is from a channel that somebody has named.
func (c Card) HasChannel() bool { return c.Channel != DefaultChannel }

// DefaultChannel is the channel that is meant when none is named.
const DefaultChannel = "default"

// AboutCards tells a user who has no card what one is, and where it comes from.
const AboutCards = "A card asks you whether a session is worth turning into a skill. To make one, press f on a turn in " +
	"the console's Logs. Your agent can make them too, once refine-tui init has connected it."

// CardKind says what a card asks.
type CardKind string

// The kinds of Card.
const (
	SkillCard   CardKind = "skill"   // is this worth a skill?
	CommandCard CardKind = "command" // may this run, once?
)

// CardState says what has become of a card.
type CardState string

// The states of a card.
const (
	CardOpen      CardState = "open"
	CardDeclined  CardState = "declined"
	CardDrafted   CardState = "drafted"
	CardRequested CardState = "pull-request"
	CardMerged    CardState = "merged" // also of a draft that was applied where there is no catalog
	CardClosed    CardState = "closed"

	CardApproved CardState = "approved"
	CardDenied   CardState = "denied"
	CardExpired  CardState = "expired" // the command was not run
)

// CardEvent is a change of a card's state, or an attempt at one.
type CardEvent struct {
	At    time.Time `json:"at"`
	Who   string    `json:"who"`
	State CardState `json:"state"`
	Note  string    `json:"note,omitempty"`
	// Refused marks an attempt by somebody who is not trusted, which changed nothing.
	Refused bool `json:"refused,omitempty"`
}

// PullRequest is a request to merge a branch into a catalog. In a catalog that is only local, it is just the branch.
type PullRequest struct {
	Number   int       `json:"number,omitempty"`
	URL      string    `json:"url,omitempty"`
	Branch   string    `json:"branch"`
	State    string    `json:"state"` // open, merged or closed
	OpenedAt time.Time `json:"openedAt"`
}

// RequestPlan is a pull request that is yet to be opened.
type RequestPlan struct {
	Catalog, Branch, Title, Body string
	// Local marks a catalog that is only a local repository, where the request is just the branch.
	Local    bool
	Warnings []string
}

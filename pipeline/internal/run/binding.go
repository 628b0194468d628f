package run

import (
	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Binding says where a run's changes go, and which card it answers. The zero Binding is the project's root and no card.
type Binding struct {
	Version int `json:"version"`
	// Root is a copy of the base of Catalog, and Surface is all that may change in it. The changes go to a request on Branch.
	Root    string   `json:"root,omitempty"`
	Surface []string `json:"surface,omitempty"`
	Catalog string   `json:"catalog,omitempty"`
	Branch  string   `json:"branch,omitempty"`
	Channel string   `json:"channel,omitempty"`
	Shared  bool     `json:"shared,omitempty"`
	// Card is the id of the card that the run is the draft of.
	Card string `json:"card,omitempty"`
	// Warnings is what the catalog had to say of a request, when Root was copied from it.
	Warnings []string `json:"warnings,omitempty"`
	// Pruned is set once Root holds no more of the catalog than the skills that the run changes.
	Pruned bool `json:"pruned,omitempty"`
}

// Binding returns where the run is bound.
func (s State) Binding() (b Binding, err error) {
	_, err = s.Load(BindingFile, &b)
	return b, err
}

// Bind says where the run is bound.
func (s State) Bind(b Binding) error {
	b.Version = store.Version
	return s.Save(BindingFile, b)
}

// Request is our record of a pull request that was opened.
type Request struct {
	Version int               `json:"version"`
	Run     model.RunRef      `json:"run"`
	Request model.PullRequest `json:"request"`
	Events  []model.Event     `json:"events"`
}

// Request returns the run's request, which is the zero one if there is none.
func (s State) Request() (r Request, err error) {
	_, err = s.Load(RequestFile, &r)
	return r, err
}

// SaveRequest records a request, or what has become of it.
func (s State) SaveRequest(r Request) error {
	r.Version = store.Version
	return s.Save(RequestFile, r)
}

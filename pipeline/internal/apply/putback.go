package apply

import (
	"slices"

	"github.com/refine-tui/refine-tui/model"
)

// Kept is a change on disk that a person kept. Nothing is written for it, but it is live, rolled back and restored
// like a proposal.
type Kept struct {
	Proposal int        `json:"proposal"`
	Source   model.Hash `json:"source"`
	Path     string     `json:"path"`
	Before   model.Hash `json:"before"`
	After    model.Hash `json:"after"`
}

// PlanPutBack plans writing some changes in a person's name, and recording that they kept some others.
func (w *Writer) PlanPutBack(back, kept []Proposal) (*Plan, error) {
	p, err := w.PlanOwn(model.ActionPutBack, "", back)
	if err != nil {
		return nil, err
	}
	for _, k := range kept {
		c := k.Change
		p.record.Kept = append(p.record.Kept, Kept{k.Index, k.Hash, c.Path, c.Before.Hash(), c.After.Hash()})
		p.record.Live = append(p.record.Live, k.Index)
	}
	slices.Sort(p.record.Live)
	p.move.Proposals = p.record.Live
	return p, nil
}

// Kept lists the changes that count as kept once the plan is carried out.
func (p *Plan) Kept() (places []int) {
	for _, k := range p.record.KeptAmong(p.record.Live) {
		places = append(places, k.Proposal)
	}
	return places
}

// MovesKept returns the changes that the plan keeps, or whose keeping it undoes.
func (p *Plan) MovesKept() []Kept { return p.record.KeptAmong(p.move.Proposals) }

// KeptAmong returns those of some proposals that are kept changes.
func (r *Record) KeptAmong(proposals []int) []Kept {
	return slices.DeleteFunc(slices.Clone(r.Kept), func(k Kept) bool { return !holds(proposals, k.Proposal) })
}

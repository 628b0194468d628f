package git

import (
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/gate"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// branchRun implements origin.Run. Where its changes cannot be read, Files says why.
type branchRun struct {
	origin.Folder
	changes func() (*Changes, error)
}

func (branchRun) Rules() origin.Rules { return origin.Rules{Kind: model.OnBranch} }

func (r branchRun) CreatedAt() time.Time {
	kept, _ := recordOf(r.Ref)
	return kept.CreatedAt
}

func (r branchRun) Files() ([]string, error) {
	c, err := r.changes()
	if err != nil {
		return nil, err
	}
	return c.Names, nil
}

func (r branchRun) Sides() (gate.Comparison, error) {
	c, err := r.changes()
	if err != nil {
		return gate.Comparison{}, err
	}
	return c.Comparison, nil
}

func (r branchRun) Proposal(file string) origin.Proposal {
	p := origin.Proposal{Stored: run.Stored{File: file, Hash: r.ProposalHash(file), Proposal: model.Proposal{TargetPath: file}}}
	if c, err := r.changes(); err == nil {
		p.Author.Text = scrub.Cut(c.author(file), maxTitle)
	}
	return p
}

func (r branchRun) ProposalHash(file string) model.Hash {
	c, err := r.changes()
	if err != nil {
		return ""
	}
	return model.HashOf(file + "\x00" + string(c.Before.Read(file).Hash()) + "\x00" + string(c.After.Read(file).Hash()))
}

func (r branchRun) Source() model.Hash {
	files, _ := r.Files()
	hashes := make([]model.Hash, len(files))
	for i, file := range files {
		hashes[i] = r.ProposalHash(file)
	}
	return model.HashOf(store.Compact(hashes))
}

func (r branchRun) Summary() string {
	if c, err := r.changes(); err == nil {
		return c.Title
	}
	return ""
}

func (branchRun) Plan(origin.Confirmed) (origin.Delivery, error) {
	return origin.Delivery{}, model.Refuse("the review of a branch ends in a report, and writes no file")
}

package refine

import (
	"sync"

	"github.com/refine-tui/refine-tui/model"
)

// Reporter passes on the progress of several goroutines, one report at a time.
type Reporter struct {
	to  func(model.Progress)
	mu  sync.Mutex
	now model.Progress
}

// NewReporter returns a Reporter at the start of a stage. to may be nil.
func NewReporter(to func(model.Progress), ref model.RunRef, stage string) *Reporter {
	return &Reporter{to: to, now: model.Progress{Run: ref, Stage: stage}}
}

// Doing reports what is being done now.
func (r *Reporter) Doing(what string) { r.update(func(p *model.Progress) { p.Doing = what }) }

// Used adds to the tokens that have been spent.
func (r *Reporter) Used(in, out int) {
	r.update(func(p *model.Progress) { p.TokensIn, p.TokensOut = p.TokensIn+in, p.TokensOut+out })
}

func (r *Reporter) update(change func(*model.Progress)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.now)
	if r.to != nil {
		r.to(r.now)
	}
}

// begin reports a stage, and returns where its own reports go. Its tokens are added to those of the earlier ones.
func (r *Reporter) begin(run model.RunRef, stage, doing string) func(model.Progress) {
	var earlier model.Progress
	r.update(func(p *model.Progress) {
		earlier = *p
		p.Run, p.Stage, p.Doing = run, stage, doing
	})
	return func(own model.Progress) {
		r.update(func(p *model.Progress) {
			p.Doing, p.TokensIn, p.TokensOut = own.Doing, earlier.TokensIn+own.TokensIn, earlier.TokensOut+own.TokensOut
		})
	}
}

package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/draft"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

// request takes the lesson from a flag to an open request.
func (l *loop) request() model.Card {
	l.t.Helper()
	l.flagInThread()
	w, err := pipeline.Open(optionsOf(l.Project))
	l.check(err)
	draft, err := w.Drafts.Draft(l.t.Context(), draft.Request{Card: l.wantCard(model.CardOpen)}, nil)
	l.check(err)
	w, draft, err = acceptAll(optionsOf(l.Project), draft.ID)
	l.check(err)
	plan, err := w.Writer.Plan(review.Intent{Action: model.ActionApply, Run: draft})
	l.check(err)
	l.check(w.Writer.Execute(plan))
	return l.wantCard(model.CardRequested)
}

func (l *loop) wantOutput(want string, args ...string) {
	l.t.Helper()
	if got := strings.Join(strings.Fields(l.run(l.Command(args...))), " "); !strings.Contains(got, want) {
		l.t.Errorf("%v does not print %q:\n%s", args, want, got)
	}
}

func TestCardsAndStatsFollowALocalCatalog(t *testing.T) {
	t.Parallel()
	for command, want := range map[string]string{"cards": " merged dev ", "stats": " merged 1 "} {
		l := newLoop(t)
		l.git(l.clone, "remote", "remove", "origin")
		l.Write(filepath.Join(l.Home, ".config/refine-tui/config.toml"), fmt.Sprintf("catalog.dir = '%s'\n[channels.dev]\n", l.clone))
		l.git(l.clone, "merge", l.request().Request.Branch)
		l.wantOutput(want, command)
	}
}

func TestCardsAsksGitHubOnlyWhenTold(t *testing.T) {
	t.Parallel()
	l := newLoop(t)
	l.request()
	l.gh("pulls/1/merge", "--method=PUT")
	l.wantOutput("as last asked", "stats")
	l.wantOutput("as last asked", "cards")
	l.wantCard(model.CardRequested)
	l.wantOutput(" merged dev ", "cards", "--refresh")
}

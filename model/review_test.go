package model_test

import (
	"testing"

	"github.com/refine-tui/refine-tui/model"
)

func decided(choice model.Choice) model.Item {
	subject := model.Subject{Proposal: "p", Path: "a.md", Before: "b", After: "a", Dispute: "d"}
	return model.Item{Subject: subject, Mark: model.Mark{Choice: choice, Subject: subject}}
}

func TestADecisionLapsesWithItsSubject(t *testing.T) {
	for _, c := range []struct {
		change func(*model.Subject)
		want   string
	}{
		{func(*model.Subject) {}, ""},
		{func(s *model.Subject) { s.Proposal = "x" }, "the proposal changed"},
		{func(s *model.Subject) { s.Path = "x" }, "the target changed"},
		{func(s *model.Subject) { s.Before = "x" }, "the target changed"},
		{func(s *model.Subject) { s.After = "x" }, "the target changed"},
		{func(s *model.Subject) { s.Objections = "x" }, "the gate's verdict changed"},
		{func(s *model.Subject) { s.Dispute = "x" }, "gate-results.json changed"},
		{func(s *model.Subject) { s.Dispute = "" }, ""}, // it has come to agree with the gate
	} {
		item := decided(model.Accepted)
		c.change(&item.Subject)
		if lapse, choice := item.Lapse(), item.Choice(); lapse != c.want || (choice == model.Accepted) != (c.want == "") {
			t.Errorf("%+v has lapse %q and choice %q, want lapse %q", item.Subject, lapse, choice, c.want)
		}
	}
}

func TestLock(t *testing.T) {
	yes, no, unread, arriving := decided(model.Accepted), decided(model.Rejected), decided(""), decided(model.Accepted)
	arriving.Arriving = true
	for _, c := range []struct {
		state model.RunState
		items []model.Item
		want  string
	}{
		{model.RunReady, []model.Item{yes, no, decided(model.Later), decided(model.Seen)}, ""},
		{model.RunRolledBack, []model.Item{yes}, ""},
		{model.RunEmpty, nil, "this run has no proposals"},
		{model.RunWaiting, []model.Item{yes, unread}, "1 proposal still unread"},
		{model.RunWaiting, []model.Item{yes, unread, arriving}, "2 proposals still unread"},
		{model.RunClosed, []model.Item{no}, "nothing is accepted"},
		{model.RunApplied, []model.Item{yes}, "this run is applied; roll it back first"},
		{model.RunInterrupted, []model.Item{yes}, "a write was interrupted; roll this run back first"},
		{model.RunUnreadable, []model.Item{yes}, "the problem"},
	} {
		run := model.Run{RunSummary: model.RunSummary{State: c.state, Problem: "the problem"}, Items: c.items}
		if got := run.Lock(); got != c.want {
			t.Errorf("a run that is %s has the lock %q, want %q", c.state, got, c.want)
		}
	}
}

func TestJumpingToTheEndDoesNotShowTheMiddle(t *testing.T) {
	var s model.Sight
	for _, c := range []struct{ from, to, count, first int }{
		{0, 0, 25, 0}, {0, 10, 15, 10}, {20, 30, 10, 10}, {5, 12, 8, 12}, {12, 20, 0, 0},
	} {
		s.Show(c.from, c.to)
		if count, first := s.Unshown(0, 25); count != c.count || first != c.first {
			t.Errorf("after rows %d up to %d, %d are unshown from %d on; want %d from %d on", c.from, c.to, count, first, c.count, c.first)
		}
	}
}

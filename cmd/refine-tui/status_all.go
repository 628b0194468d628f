package main

import (
	"context"

	"github.com/dustin/go-humanize"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/output"
	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
)

func (a statusCommand) statusOfAll(ctx context.Context, count bool) error {
	w, err := pipeline.Open(a.options)
	if err != nil {
		return err
	}
	if count {
		a.out.Linef("%d", w.Inbox.Count())
		return nil
	}
	all := w.Inbox.All(ctx)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if a.json {
		return output.JSON(a.out, all)
	}
	a.printInboxes(all)
	return nil
}

func (a statusCommand) printInboxes(all []model.Inbox) {
	rows := [][]string{{"PROJECT", "KIND", "WHEN", "WHAT"}}
	for _, in := range all {
		for _, item := range in.Items {
			when, what := "", item.Title
			if !item.At.IsZero() {
				when = humanize.Time(item.At)
			}
			if item.Power {
				what += " (gains power)"
			}
			rows = append(rows, []string{in.Name, string(item.Kind), when, what})
		}
	}
	if len(rows) > 1 {
		a.out.Table(rows)
	} else {
		a.out.Notef("nothing waits in any project\nTo see what keeps going wrong here, try: refine-tui lessons")
	}
	for _, in := range all {
		if in.Problem != "" {
			a.out.Notef("%s: %s", in.Name, in.Problem)
		}
	}
}

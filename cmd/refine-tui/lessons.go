package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/output"
	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/lessons"
)

// topLessons is how many lessons are told in full.
const topLessons = 5

type lessonsCommand struct{ *app }

func (a lessonsCommand) command() *cobra.Command {
	return a.reports(&cobra.Command{
		Use:   "lessons [PATH]...",
		Short: "List what keeps going wrong, each with its cause and a remedy",
		Long: `List what has gone wrong in at least three sessions, the most telling first. It reads
the project's agent logs, or the logs and folders that you name. It asks no model and
changes no file. For a lesson that has a fix, it says whether the mistake has stopped.
To fix or dismiss a lesson, open the console and press 6.`,
		Example: `  refine-tui lessons
  refine-tui lessons ~/old-logs --json | jq '.[] | select(.cause)'`,
		RunE: a.inWorkspace(a.lessons),
	})
}

func (a lessonsCommand) lessons(w *pipeline.Workspace, paths []string) error {
	all, err := a.listLessons(w.Lessons, paths)
	if err != nil {
		return err
	}
	if a.json {
		return output.JSON(a.out, all)
	}
	var open, fixed, idle []model.Lesson
	for _, l := range all {
		switch {
		case l.State == model.LessonDismissed:
		case l.Effect != nil:
			fixed = append(fixed, l)
		case l.NeedsNothing:
			idle = append(idle, l)
		default:
			open = append(open, l)
		}
	}
	if len(all) == 0 {
		a.printNone(w, paths)
		return nil
	}
	top := open[:min(len(open), topLessons)]
	for i, l := range top {
		a.printLesson(i+1, l)
	}
	if rest := open[len(top):]; len(rest) > 0 {
		rows := [][]string{{"ID", "SESSIONS", "ALSO"}}
		for _, l := range rest {
			rows = append(rows, []string{l.ID, fmt.Sprint(l.Sessions), l.Title})
		}
		a.out.Table(rows)
	}
	if len(open) > len(top) && len(fixed)+len(idle) > 0 {
		a.out.Linef("")
	}
	if len(fixed) > 0 {
		for _, l := range fixed {
			a.printEffect(l)
		}
		a.out.Linef("%s", model.NoProof)
	}
	for _, l := range idle {
		a.out.Linef("Nothing to do: %s %s (lesson %s)", model.Sentence(l.Title), l.Remedy, l.ID)
	}
	if dismissed := len(all) - len(open) - len(fixed) - len(idle); dismissed > 0 {
		a.out.Linef("%d dismissed, and not shown.", dismissed)
	}
	if len(paths) == 0 {
		a.out.Notef("to fix or dismiss a lesson, run refine-tui and press 6; to ask a model, run refine-tui refine --lesson ID")
	} else {
		a.out.Notef("to ask a model about a lesson, run refine-tui refine --lesson ID PATH")
	}
	return nil
}

func (a lessonsCommand) printLesson(rank int, l model.Lesson) {
	a.out.Linef("%d. %s", rank, l.Title)
	when := ""
	if !l.Last.IsZero() {
		when = ", last on " + l.Last.Local().Format(time.DateOnly)
	}
	a.out.Linef("   %d times in %d sessions%s (lesson %s)", l.Occurrences, l.Sessions, when, l.ID)
	if l.Cause != nil {
		a.out.Linef("   Cause:   %s: %s", l.Cause, l.Cause.Text)
	}
	if l.Ignored != nil {
		a.out.Linef("   Ignored: %s: %s", l.Ignored, l.Ignored.Text)
	}
	a.out.Linef("   Remedy:  %s", l.Remedy)
	a.out.Linef("")
}

func (a lessonsCommand) printEffect(l model.Lesson) {
	verdict := map[model.LessonState]string{
		model.LessonHeld: "Stopped", model.LessonRecurred: "Came back", model.LessonTooEarly: "Too early to tell",
	}[l.State]
	if l.Effect.Uncounted {
		verdict = "Fixed"
	}
	a.out.Linef("%s: %s (lesson %s)", verdict, l.Title, l.ID)
	a.out.Linef("   Fix:     %s", l.Effect.Source())
	a.out.Linef("   Effect:  %s", l.Outcome())
	if l.Cause != nil {
		a.out.Linef("   Cause:   %s: %s", l.Cause, l.Cause.Text)
	}
	if l.Effect.Next != "" {
		a.out.Linef("   Next:    %s", l.Effect.Next)
	}
	a.out.Linef("")
}

func (a lessonsCommand) printNone(w *pipeline.Workspace, paths []string) {
	if files, _ := w.Logs.Files(paths); len(files) > 0 { // listLessons has said what cannot be read
		a.out.Linef("No lessons: nothing has gone wrong in the same way in three sessions. Look again after a few more.")
		return
	}
	a.out.Linef("No lessons, since no agent logs were found. Run this in a project in which you have used an agent,")
	a.out.Linef("or name the logs, as in refine-tui lessons PATH. To see an example, run refine-tui demo.")
}

// listLessons shows how far the reading has come on a terminal, and notes what could not be read.
func (a *app) listLessons(service *lessons.Service, paths []string) ([]model.Lesson, error) {
	if slices.Contains(paths, "") {
		return nil, errors.New("the path of a log is empty")
	}
	var progress func(done, total int64)
	if isUpdating() {
		progress = func(done, total int64) {
			fmt.Fprintf(os.Stderr, "%sreading the logs: %d%%", clearLine, 100*done/max(total, 1))
		}
	}
	all, err := service.List(context.Background(), paths, progress)
	if progress != nil {
		fmt.Fprint(os.Stderr, clearLine)
	}
	a.noteSkipped(service.Skipped())
	if model.IsWarning(err) {
		a.out.Notef("%v", err)
		return all, nil
	}
	return all, err
}

package confirm

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/review"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/diffview"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
)

// Write asks whether to carry out an apply, an own edit, a rollback or the undoing of one.
func Write(env screen.Env, writer *review.Writer, intent review.Intent) {
	Ask(env, func() (Question, error) {
		plan, err := writer.Plan(intent)
		var q Question
		switch {
		case errors.Is(err, review.ErrOwnEditsUnset):
			return allowOwnEdits(env, writer, intent), nil
		case err != nil:
			return Question{}, err
		case plan.Keeping != nil:
			q = keepingOf(env.Theme, plan)
		case plan.Own != nil:
			q = ownEditOf(env, plan)
		case plan.Request != nil:
			q = requestOf(env, plan)
		default:
			q = questionOf(env, plan)
		}
		q.Do = func() error { return writer.Execute(plan) }
		return q, nil
	})
}

func questionOf(env screen.Env, plan review.Plan) Question {
	t := env.Theme
	warnings := warningsOf(t, plan)
	lines := slices.Clone(warnings)
	heading := fmt.Sprintf("This writes %s in %s:", draw.Count(len(plan.Files), "file"), placesOf(env, plan))
	lines = append(lines, pager.Line{Text: heading}, pager.Line{})
	for _, f := range plan.Files {
		lines = append(lines, fileLine(t, f))
	}
	if plan.Later > 0 {
		later := fmt.Sprintf("Left for later: %s, moving to run %s.", draw.Count(plan.Later, "proposal"), plan.FollowUp)
		lines = append(lines, pager.Line{}, pager.Line{Text: later})
	}

	changes, w := changesOf(t, plan), wordsFor(plan.Intent)
	if len(plan.Gains) > 0 {
		w.verb += " and grant this"
	}
	return Question{
		Title: w.title, Verb: w.verb, Outcome: outcome(plan), Lines: append(lines, changes...),
		Whole: len(warnings) > 0 || plan.Action != model.ActionRollback && len(changes) > 0,
	}
}

// placesOf says where the plan's files are.
func placesOf(env screen.Env, plan review.Plan) string {
	const personal = "your own folders, which every project loads"
	root := env.Project.Abbreviate(plan.Root)
	inRoot := slices.DeleteFunc(slices.Clone(plan.Files), func(f review.PlannedFile) bool { return strings.HasPrefix(f.Path, "~/") })
	switch len(inRoot) {
	case len(plan.Files):
		return root
	case 0:
		return personal
	}
	return root + " and in " + personal
}

// warningsOf lays out what a person must know before confirming the plan.
func warningsOf(t *themes.Theme, plan review.Plan) (lines []pager.Line) {
	if len(plan.Gains) > 0 {
		lines = pager.Paragraph(t.Bad.With(t.Strong), "This lets an agent do more than it can now:", draw.In(t.Bad, "! "))
		for _, gain := range plan.Gains {
			lines = append(lines, pager.Paragraph(t.Bad, gain.String(), draw.Plain("  "))...)
		}
		lines = append(lines, pager.Line{})
	}
	for _, flaw := range plan.Flaws {
		lines = append(lines, pager.Paragraph(t.Warning, flaw.String(), draw.In(t.Warning, "! "))...)
		lines = append(lines, pager.Line{})
	}
	if plan.Doubt != "" {
		lines = append(lines, pager.Paragraph(t.Warning, plan.Doubt+".", draw.In(t.Warning, "! "))...)
		lines = append(lines, pager.Line{})
	}
	return lines
}

// requestOf is the question for a run that is bound for a catalog.
func requestOf(env screen.Env, plan review.Plan) Question {
	t, r := env.Theme, plan.Request
	q := Question{Title: "Open a pull request on " + r.Catalog, Verb: "open the pull request"}
	q.Outcome = "✓ Opened the pull request. It is yours to merge."
	if r.Local {
		q = Question{Title: "Make a branch in " + env.Project.Abbreviate(r.Catalog), Verb: "make the branch"}
		q.Outcome = "✓ Made the branch " + r.Branch + ". It is yours to merge."
	}
	for _, warning := range r.Warnings {
		q.Lines = append(q.Lines, pager.Paragraph(t.Warning, warning, draw.In(t.Warning, "! "))...)
	}
	q.Lines = slices.Concat(q.Lines, pager.Field(t, "Branch  ", r.Branch), pager.Field(t, "Title   ", r.Title))
	q.Lines = append(q.Lines, pager.Line{})
	for _, f := range plan.Files {
		q.Lines = append(q.Lines, fileLine(t, f))
	}
	changes := changesOf(t, plan)
	q.Lines = slices.Concat(q.Lines, changes, []pager.Line{{}}, pager.Paragraph(t.Muted, r.Body))
	q.Whole = len(changes) > 0
	return q
}

// changesOf lays out what the plan writes, less the changes that the reviewer has just read as they are.
func changesOf(t *themes.Theme, plan review.Plan) (lines []pager.Line) {
	for _, f := range plan.Files {
		heading := f.Path
		if plan.Action == model.ActionApply {
			if len(f.Proposals) < 2 {
				continue
			}
			heading += " · the combined result of " + numbered(f.Proposals)
		}
		lines = append(lines, pager.Line{}, pager.Line{Text: heading, Style: t.Strong})
		lines = append(lines, diffview.Lines(t, review.MaskedDiff(f.Change), model.Verdict{})...)
	}
	return lines
}

func fileLine(t *themes.Theme, f review.PlannedFile) pager.Line {
	verb := draw.In(t.Warning, "  change  ")
	switch {
	case !f.Before.Exists:
		verb = draw.In(t.Good, "  create  ")
	case !f.After.Exists:
		verb = draw.In(t.Bad, "  delete  ")
	}
	details := ""
	if len(f.Proposals) > 1 {
		details = " · " + numbered(f.Proposals)
	}
	if f.KeepsEdits {
		details += " · later edits stay"
	}
	line := pager.Styled(draw.Plain(f.Path), draw.In(t.Muted, details))
	line.Gutter = draw.Spans{verb}
	return line
}

func numbered(proposals []int) string {
	numbers := make([]string, len(proposals))
	for i, n := range proposals {
		numbers[i] = strconv.Itoa(n)
	}
	return "proposals " + strings.Join(numbers, ", ")
}

// words are what a write is called before and after it is done.
type words struct{ verb, title, done, next string }

func wordsFor(intent review.Intent) words {
	what := "what this run changed"
	switch {
	case intent.Action == model.ActionApply:
		return words{"apply", "Apply what you accepted", "Applied", "R rolls it back."}
	case intent.Action == model.ActionRestore:
		return words{"undo the rollback", "Undo the last rollback", "Restored", "R rolls it back again."}
	case review.ProposedIn(intent.Run) != intent.Run:
		what = "your own edit"
	case intent.Proposal != review.WholeRun:
		what = fmt.Sprint("proposal ", intent.Proposal)
	}
	return words{"roll back", "Roll back " + what, "Rolled back", "U in Review undoes that."}
}

func outcome(plan review.Plan) string {
	proposals := 0
	for _, f := range plan.Files {
		proposals += len(f.Proposals)
	}
	w := wordsFor(plan.Intent)
	text := fmt.Sprintf("✓ %s %s in %s. %s",
		w.done, draw.Count(proposals, "proposal"), draw.Count(len(plan.Files), "file"), w.next)
	if plan.Later > 0 {
		text += fmt.Sprintf(" What you left for later is in run %s.", plan.FollowUp)
	}
	return text
}

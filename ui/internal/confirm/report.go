package confirm

import (
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/branch"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
)

// Report shows the report on a branch's run, and asks whether to save it or, for a pull request, to post it.
func Report(env screen.Env, branches *branch.Service, run model.RunRef) {
	Ask(env, func() (Question, error) {
		report, err := branches.Report(run)
		if err != nil {
			return Question{}, err
		}
		q := Question{Title: "Finish with this report", Verb: "save the report"}
		q.Outcome = "✓ Saved the report."
		if report.Pull != "" {
			q = Question{Title: "Comment on " + report.Pull, Verb: "post this comment", Whole: true}
			q.Outcome = "✓ Posted the comment on " + report.Pull + ". Approving is up to you."
		}
		for line := range strings.SplitSeq(strings.TrimSpace(report.Text), "\n") {
			q.Lines = append(q.Lines, pager.Line{Text: line})
		}
		q.Do = func() error { return branches.Give(env.Context, report) }
		return q, nil
	})
}

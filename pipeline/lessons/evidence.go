package lessons

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/collect"
	"github.com/refine-tui/refine-tui/pipeline/internal/lesson"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/refine"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

// digestFile, in a run's folder, tells of the lesson, and so can be cited when the logs are gone.
const digestFile = "evidence/lesson.txt"

// Collect returns a run that holds all the evidence of a listed lesson, for Refine to ask the model about.
// Until that run has been reviewed, it returns the same one.
func (s *Service) Collect(id string) (model.RunRef, error) {
	f, err := s.listed(id)
	if err != nil {
		return model.RunRef{}, err
	}
	f = readInstructions(s.project).explain(f).Found
	made := run.Lesson{ID: id, Kind: f.Kind, Wrong: f.Wrong, Right: f.Right, Asked: true}
	if ref, _, found := s.waitingRun(made); found {
		return ref, nil
	}
	var logs []string
	for _, o := range slices.Backward(f.Observations) {
		if !o.Worked && !slices.Contains(logs, o.File) && collect.Exists(o.File) {
			logs = append(logs, o.File)
		}
	}
	return s.runs.New(func(ref model.RunRef) error {
		var times []model.Example
		for _, o := range f.Observations {
			if !o.Worked {
				times = append(times, o.Example)
			}
		}
		if _, err := s.collect(ref, f, times, logs); err != nil {
			return err
		}
		return s.project.StateOf(ref).MarkLesson(made)
	})
}

// waitingRun returns the run that was made from a lesson in the same way, if it still waits for a model or a person.
func (s *Service) waitingRun(like run.Lesson) (model.RunRef, run.Lesson, bool) {
	refs, _ := s.project.Refs() // making a run says why they cannot be listed
	for _, ref := range refs {
		made, _ := s.project.StateOf(ref).Lesson() // at worst there is a second run
		if made.ID != like.ID || made.Asked != like.Asked {
			continue
		}
		switch state := s.runs.Summary(ref).State; {
		case state.NeedsPerson(), state == model.RunEmpty && !s.refiner.IsFinished(ref),
			state == model.RunClosed && !made.Asked && s.wasOnlyRead(ref):
			return ref, made, true
		}
	}
	return model.RunRef{}, run.Lesson{}, false
}

// wasOnlyRead reports whether nothing of a run was rejected or written. Reading a reserved proposal closes its run.
func (s *Service) wasOnlyRead(ref model.RunRef) bool {
	return !slices.ContainsFunc(s.history.Events(), func(e model.Event) bool {
		return review.ProposedIn(e.RunRef) == ref && (e.Action.Writes() || e.Action == model.Action(model.Rejected))
	})
}

// collect gives a run the digest of some times that a lesson happened, beside any logs. It returns the citation of those.
func (s *Service) collect(ref model.RunRef, f lesson.Found, times []model.Example, logs []string) (model.Citation, error) {
	lines := []string{
		fmt.Sprintf("Lesson %s (%s): %s", f.ID, f.Kind, f.Title),
		fmt.Sprintf("It happened %d times in %d sessions.", f.Occurrences, f.Sessions),
		"Suggested remedy: " + f.Remedy,
	}
	if f.Cause != nil {
		lines = append(lines, fmt.Sprintf("Likely cause: %s says: %s", f.Cause, f.Cause.Text))
	}
	if f.Ignored != nil {
		lines = append(lines, fmt.Sprintf("Said already, so do not add it again: %s says: %s", f.Ignored, f.Ignored.Text))
	}
	lines = append(lines, "")
	first, last := len(lines)+1, len(lines)+len(times)
	places := []string{""}
	for _, e := range times {
		text, place := e.Text, fmt.Sprintf("%s:%d", s.project.Abbreviate(e.File), e.Line)
		if !e.At.IsZero() {
			text = e.At.Format(time.DateOnly) + " " + text
		}
		if len(logs) > 0 { // a model follows these, but to a person they only crowd the cited lines
			text += " (" + place + ")"
		} else {
			places = append(places, fmt.Sprintf("Line %d is from %s", len(lines)+1, place))
		}
		lines = append(lines, text)
	}
	var digest strings.Builder
	for _, line := range slices.Concat(lines, places) {
		digest.WriteString(strings.Join(strings.Fields(line), " ") + "\n")
	}
	if err := store.WriteBelow(ref.Dir, digestFile, digest.String(), store.Private()); err != nil {
		return model.Citation{}, err
	}
	source := refine.NamedPath{Name: collect.LessonLabel, Path: filepath.Join(ref.Dir, digestFile)}
	_, _, err := s.collector.Collect(refine.CollectRequest{Run: ref.ID, Logs: logs, Artifacts: []refine.NamedPath{source}})
	return model.Citation{Source: source.Name, Locator: model.Locator(first, last)}, err
}

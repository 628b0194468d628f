package lessons

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/lesson"
	"github.com/refine-tui/refine-tui/pipeline/internal/patch"
	"github.com/refine-tui/refine-tui/pipeline/internal/propose"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/snapshot"
)

// Fix is what comes of fixing a lesson: a run to review, text to copy, or both.
type Fix struct {
	// Run has one proposal. It has no ID if there is only text to copy.
	Run model.RunRef
	// Copy is a hook or an allow rule, which no proposal may add. Advice says in a sentence what to do with it.
	Copy, Advice string
}

// Fix fixes a listed lesson with no model. While its run waits, it returns the same one.
func (s *Service) Fix(id string) (Fix, error) {
	f, err := s.listed(id)
	if err != nil {
		return Fix{}, err
	}
	in := readInstructions(s.project)
	e := in.explain(f)
	fix, words := Fix{}, commandWords(e.Found)
	if limits := e.host.Limits; e.Kind == model.DeniedCommand && words != nil && limits.Allow != nil {
		fix.Copy, fix.Advice = limits.Allow(words), "If the agent should run it after all, add this rule to "+limits.File+" yourself."
	}

	d := in.draftOf(e)
	switch {
	case e.NeedsNothing:
		return Fix{}, model.Refuse("%s", strings.TrimSuffix(e.Remedy, "."))
	case d.edit == nil:
		return e.enforcement(words)
	}
	change, err := in.change(d.target, d.edit)
	if err == nil {
		fix.Run, err = s.propose(e.Found, change)
	}
	return fix, err
}

// draft is the edit that fixes a lesson, if one does, and offer says what fixing it will do.
type draft struct {
	offer, target string
	edit          func(before string) (string, error)
}

func (in *instructions) draftOf(e explained) (d draft) {
	words, limits := commandWords(e.Found), e.host.Limits
	switch {
	case e.NeedsNothing:
	case e.canCorrect():
		d.offer, d.target = "draft that change", e.slips[0].file
		d.edit = func(before string) (string, error) { return corrected(before, e.slips), nil }
	case e.canRemove():
		d.offer, d.target = "draft that change", e.slips[0].file
		d.edit = func(before string) (string, error) { return withoutLine(before, e.Cause.Line), nil }
	case e.Ignored != nil && e.Kind == model.DeniedCommand && words != nil && limits.Deny != nil:
		d.offer, d.target = "draft a rule for "+limits.File+" that denies the command", limits.File
		d.edit = func(before string) (string, error) { return limits.Deny(before, words) }
	case e.Ignored != nil && words != nil && limits.Hook != nil:
		d.offer = "get a hook that stops the command, for you to copy"
	case e.Ignored != nil:
	case e.Kind == model.RepeatedRequest:
		d.offer, d.target = "draft the skill /"+e.skillName(), e.skillPath()
		d.edit = func(before string) (string, error) { return cmp.Or(before, e.skill()), nil }
	default:
		d.target = in.sharedPrompt(e.host)
		d.offer = "draft this as a line of " + d.target
		if in.isHome {
			d.offer = "draft this as a line of ~/" + d.target + ". To fix it in one project alone, start refine-tui there"
		}
		d.edit = func(before string) (string, error) { return withLine(before, e.instruction), nil }
	}
	return d
}

// change returns what an edit makes of an agent file, as that was when the lesson was explained.
// The edit never sees the file's byte-order mark, which stays.
func (in *instructions) change(target string, edit func(string) (string, error)) (model.Change, error) {
	way := snapshot.Follow(in.files, target)
	file := in.files.Read(way.End)
	switch {
	case way.Outside:
		return model.Change{}, model.Refuse("%s leads out of the project, to %s; make the change there yourself", target, way.End)
	case file.Problem == snapshot.Binary:
		return model.Change{}, model.Refuse("%s is saved as UTF-16, or is no text; save it as UTF-8 and try again", target)
	case file.Problem != "":
		return model.Change{}, fmt.Errorf("%s cannot be changed: it is %s", target, file.Problem)
	}
	text := strings.TrimPrefix(file.Text, byteOrderMark)
	after, err := edit(text)
	switch {
	case err != nil:
		return model.Change{}, fmt.Errorf("%s cannot be changed: %w", target, err)
	case after == text:
		return model.Change{}, model.Refuse("%s has the fix already", target)
	}
	for line := range strings.Lines(after) {
		if !utf8.ValidString(line) && !strings.Contains(text, line) { // a proposal is JSON, which would alter its bytes
			return model.Change{}, model.Refuse("the line to change in %s is not UTF-8; save the file as UTF-8 and try again", target)
		}
	}
	after = strings.TrimSuffix(file.Text, text) + after
	return model.Change{Path: way.End, Before: file.Content, After: model.Present(after)}, nil
}

var ruleWords = regexp.MustCompile(`^[\w./:=@+-]+(?: [\w./:=@+-]+)*$`)

// commandWords returns the words of a lesson's wrong command, or nil unless they are plain enough for a rule.
func commandWords(l lesson.Found) []string {
	if !l.IsOfTheShell() || !l.RulesOut() || !ruleWords.MatchString(l.Wrong) || strings.HasPrefix(l.Right, l.Wrong+" ") {
		return nil
	}
	return strings.Fields(l.Wrong)
}

// enforcement returns the hook that stops a command, for a lesson whose instruction is ignored.
func (e explained) enforcement(words []string) (Fix, error) {
	limits := e.host.Limits
	if words == nil || limits.Hook == nil {
		return Fix{}, model.Refuse("%s says so already, so no line is added; reword it, or ask the model", e.Ignored)
	}
	advice := fmt.Sprintf("%s says so already. To stop the command, add this hook, which needs jq, to %s yourself.", e.Ignored, limits.File)
	return Fix{Copy: limits.Hook(words, e.instruction), Advice: advice}, nil
}

// propose makes a change the one proposal of the lesson's run. A run that waits is made anew only if its target has changed.
func (s *Service) propose(f lesson.Found, c model.Change) (model.RunRef, error) {
	made := run.Lesson{ID: f.ID, Kind: f.Kind, Wrong: f.Wrong, Right: f.Right, Target: c.Path, Before: c.Before.Hash()}
	fill := func(ref model.RunRef) error {
		examples, err := s.collect(ref, f, f.Examples, nil)
		if err != nil {
			return err
		}
		proposal := model.Proposal{
			TargetPath: c.Path, Diff: patch.Unified(c), Evidence: []model.Citation{examples},
			Justification: fmt.Sprintf("%s This happened %d times in %d sessions (lesson %s).",
				model.Sentence(f.Title), f.Occurrences, f.Sessions, f.ID),
		}
		if err := s.refiner.SaveProposals(ref, propose.Answer{Proposals: []model.Proposal{proposal}}, ""); err != nil {
			return err
		}
		return s.project.StateOf(ref).MarkLesson(made)
	}
	ref, earlier, found := s.waitingRun(made)
	switch {
	case !found:
		return s.runs.New(fill)
	case earlier.Target == made.Target && earlier.Before == made.Before:
		return ref, nil
	}
	return ref, fill(ref)
}

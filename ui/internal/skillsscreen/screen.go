// Package skillsscreen is the Skills screen: every skill and agent definition, where it loads, and how it is used.
package skillsscreen

import (
	"cmp"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/lessons"
	"github.com/refine-tui/refine-tui/pipeline/logs"
	"github.com/refine-tui/refine-tui/pipeline/skills"
	"github.com/refine-tui/refine-tui/ui/internal/browser"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/effectview"
	"github.com/refine-tui/refine-tui/ui/internal/keys"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

// Services are those that the screen uses.
type Services struct {
	Skills    *skills.Service
	Rechecker *skills.Rechecker
	Logs      *logs.Service
	Lessons   *lessons.Service
}

// entry is a skill with what the logs say of it.
type entry struct {
	model.Skill
	use      model.Use
	counted  bool
	concerns []model.Concern
	// fixed are the lessons whose fix changed it.
	fixed []model.Lesson
}

// Screen lists the definitions above the selected one.
type Screen struct {
	env         screen.Env
	services    Services
	listing     work.Single
	placeholder []pager.Line
	all         []model.Skill
	query       string
	skills      *browser.Browser[entry]

	// The re-check is slow, and so is done again only once something has changed.
	checking  work.Single
	checked   snapshot
	checkedAt time.Time
	report    report
}

// snapshot is the skills at one moment, and the stamps of what the re-check reads.
type snapshot struct {
	skills      []model.Skill
	files, logs skills.Stamp
}

// report is what the re-check found.
type report struct {
	uses   model.Uses
	funnel []model.FunnelStage
	// instructions are the standing instructions that have concerns.
	instructions []model.Skill
	// concerns and fixed are by path.
	concerns map[string][]model.Concern
	fixed    map[string][]model.Lesson
}

// New returns the screen.
func New(env screen.Env, services Services) *Screen {
	return &Screen{env: env, services: services, skills: browser.New(env, entries{env, services.Skills})}
}

// Refresh lists the definitions again, and re-checks them if anything has changed.
func (s *Screen) Refresh() {
	work.Background(s.env.Queue.Single(&s.listing, s.Refresh), func() (now snapshot, err error) {
		now.files, now.logs = s.services.Skills.Stamp(), s.services.Logs.Stamp()
		now.skills, err = s.services.Skills.List()
		return now, err
	}, func(now snapshot, err error) {
		skills := now.skills
		s.all = skills
		s.placeholder = pager.Placeholder(s.env.Theme, err, "No skills or agents.",
			"Those in the root's skill and agent folders are listed here, with those of each channel in the settings.")
		if err != nil && len(skills) > 0 {
			s.env.Fail(err)
		}
		s.filter(s.query)
		if s.isOutdated(now) {
			s.checked = now
			s.recheck()
		}
	})
}

// isOutdated is slow to follow the logs, which grow all the time, and the rest of the tree, which has no stamp.
func (s *Screen) isOutdated(now snapshot) bool {
	age := time.Since(s.checkedAt)
	return now.files != s.checked.files || !reflect.DeepEqual(now.skills, s.checked.skills) ||
		now.logs != s.checked.logs && age > 20*time.Second || age > 5*time.Minute
}

func (s *Screen) recheckNow() {
	s.checkedAt = time.Time{}
	s.Refresh()
}

func (s *Screen) recheck() {
	s.checkedAt = time.Now()
	work.Background(s.env.Queue.Single(&s.checking, s.recheck), func() (found report, err error) {
		// Each gives what it could find out along with its error, such as one log that cannot be read.
		ctx := s.env.Context
		var errs [3]error
		var concerns []model.Concern
		concerns, errs[0] = s.services.Rechecker.Recheck(ctx, skills.RecheckRequest{})
		found.uses, errs[1] = s.services.Skills.Uses(ctx)
		found.funnel, errs[2] = s.services.Skills.Funnel(ctx)
		found.fixed = s.fixedByPath()
		found.instructions = s.services.Rechecker.Instructions(concerns)
		found.concerns = map[string][]model.Concern{}
		for _, c := range concerns {
			found.concerns[c.Path] = append(found.concerns[c.Path], c)
		}
		return found, cmp.Or(errs[:]...)
	}, func(found report, err error) {
		s.report = found
		if err != nil {
			s.env.Fail(err)
		}
		s.filter(s.query)
	})
}

// fixedByPath returns the lessons that have a fix, by the abbreviated path of the file that it changed.
func (s *Screen) fixedByPath() map[string][]model.Lesson {
	all, _ := s.services.Lessons.List(s.env.Context, nil, nil) // Lessons says what could not be read
	byPath := map[string][]model.Lesson{}
	for _, l := range effectview.Fixed(all) {
		path := l.Effect.Path
		if !strings.HasPrefix(path, "~/") {
			path = s.env.Project.Abbreviate(filepath.Join(s.env.Project.Root, path))
		}
		byPath[path] = append(byPath[path], l)
	}
	return byPath
}

func (s *Screen) filter(query string) {
	s.query = query
	words, r := strings.Fields(strings.ToLower(query)), s.report
	var listed []entry
	for _, skill := range slices.Concat(r.instructions, s.all) {
		fixed := r.fixed[s.env.Project.Abbreviate(skill.Path)]
		e := entry{skill, r.uses.Of(skill), r.uses.Skills != nil, r.concerns[skill.Path], fixed}
		about := strings.ToLower(fmt.Sprintln(e.Name, e.Kind, e.Description, e.Path, loadedBy(skill), rulesOf(e.concerns)))
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(about, word) }) {
			listed = append(listed, e)
		}
	}
	slices.SortStableFunc(listed, func(a, b entry) int { return min(len(b.concerns), 1) - min(len(a.concerns), 1) })
	s.skills.Set(listed)
}

// Keys returns the keys that work now.
func (s *Screen) Keys() keys.Table {
	e := s.skills.Selected()
	none := keys.When(s.skills.Len() == 0 || e.Kind == "folder", "there is no skill")
	return s.skills.Keys(
		keys.New(keys.Deciding, "c", "mark the skill as checked, as it is now", func() { s.markChecked(e) }).
			Hinted("checked").Unless(none),
		keys.New(keys.Deciding, "e", "edit the skill, which makes a proposal", func() { s.edit(e) }).
			Hinted("edit").Unless(none),
		keys.New(keys.Deciding, "X", "retire the skill, which makes a proposal", func() { s.retire(e) }).
			Hinted("retire").Unless(none),
		keys.New(keys.Ordinary, "l", "open in Logs a turn that shows a finding", func() { s.env.ShowLog(turnsOf(e)[0]) }).
			Unless(keys.When(len(turnsOf(e)) == 0, "no finding points at a turn")),
		keys.New(keys.Prompting, "/", "filter by words", func() { s.env.Ask("Filter: ", s.query, s.filter) }).
			Hinted("filter"),
		keys.New(keys.Ordinary, "esc", "drop the filter", func() { s.filter("") }).
			Hinted(keys.When(s.query != "", "all")),
		keys.New(keys.Ordinary, "S", "chart the funnel from turns to skills in use", s.showFunnel).
			Hinted("funnel").Unless(keys.When(len(s.report.funnel) == 0, "the logs are still being read")),
		keys.New(keys.Ordinary, "r", "look at the skills and the logs again", s.recheckNow),
	)
}

// showFunnel scales the bars to the second stage where the first, the turns, would dwarf all the others.
func (s *Screen) showFunnel() {
	t, most := s.env.Theme, 1
	for _, stage := range s.report.funnel[1:] {
		most = max(most, stage.Count)
	}
	var lines []pager.Line
	for _, stage := range s.report.funnel {
		row := draw.Spans{draw.Plain(fmt.Sprintf("%-11s %7d ", stage.Stage, stage.Count))}
		row = append(row, draw.Bar(t, stage.Count, most, 30)...)
		if stage.Count > most {
			row = append(row, draw.In(t.Link, "▸"))
		}
		lines = append(lines, pager.Styled(row...))
	}
	screen.Read(s.env, "From turns to skills in use", lines)
}

// Draw draws the screen.
func (s *Screen) Draw(width, height int) screen.Frame {
	t := s.env.Theme
	box := draw.Box{Width: width, Height: height, Title: draw.Title(t, "Skills", draw.Count(s.skills.Len(), "definition"))}
	switch n := len(s.report.concerns); {
	case s.report.concerns == nil:
		box.Status = draw.Spans{draw.In(t.Muted, "re-checking…")}
	case n > 0:
		box.Status = draw.Spans{draw.In(t.Warning, fmt.Sprintf("%d with findings", n))}
	default:
		box.Status = draw.Spans{draw.In(t.Good, "no findings")}
	}
	placeholder := s.placeholder
	if s.query != "" {
		box.Title = append(box.Title, draw.In(t.Muted, " · "), draw.In(t.Accent, s.query))
		placeholder = pager.Placeholder(t, nil, "Nothing matches.", "Esc drops the filter.")
	}
	return screen.Frame{Rows: s.skills.Draw(box, placeholder)}
}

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
	use     model.Use
	counted bool
	// concerns need a look, and routine ones do not. Those that matter most come first.
	concerns, routine []model.Concern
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
	counting  work.Single
	usage     usage
}

// snapshot is the skills at one moment, and the stamps of what the re-check reads.
type snapshot struct {
	skills      []model.Skill
	files, logs skills.Stamp
}

// report is what the re-check found.
type report struct {
	// instructions are the standing instructions that have concerns.
	instructions []model.Skill
	// concerns and fixed are by path.
	concerns map[string][]model.Concern
	fixed    map[string][]model.Lesson
}

// usage is what the logs say. It comes after the report, since a personal skill's takes the logs of all projects.
type usage struct {
	uses   model.Uses
	funnel []model.FunnelStage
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
		s.all = now.skills
		s.placeholder = pager.Placeholder(s.env.Theme, err, "No skills, agents or commands yet.", skills.WhereTheyGo())
		if err != nil && len(s.all) > 0 {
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
		// It gives what it could find out along with its error, such as one log that cannot be read.
		concerns, err := s.services.Rechecker.Recheck(s.env.Context, skills.RecheckRequest{})
		found.fixed = s.fixedByPath()
		found.instructions = s.services.Rechecker.Instructions(concerns)
		found.concerns = map[string][]model.Concern{}
		for _, c := range concerns {
			found.concerns[c.Path] = append(found.concerns[c.Path], c)
		}
		return found, err
	}, func(found report, err error) {
		// A cursor that nobody has moved stays at the top, where the worst finding now comes.
		isFirst := s.report.concerns == nil && s.skills.IsAtTop()
		s.report = found
		s.show(err)
		if isFirst {
			s.skills.Seek(func(entry) bool { return true })
		}
		s.count()
	})
}

func (s *Screen) count() {
	work.Background(s.env.Queue.Single(&s.counting, s.count), func() (usage, error) {
		uses, usesErr := s.services.Skills.Uses(s.env.Context)
		funnel, err := s.services.Skills.Funnel(s.env.Context)
		return usage{uses, funnel}, cmp.Or(usesErr, err)
	}, func(found usage, err error) {
		s.usage = found
		s.show(err)
	})
}

// show lists what is known now, and says what could not be found out.
func (s *Screen) show(err error) {
	if err != nil {
		s.env.Fail(err)
	}
	s.filter(s.query)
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
		e := entry{Skill: skill, use: s.usage.uses.Of(skill), counted: s.usage.uses.Skills != nil}
		e.fixed = r.fixed[cmp.Or(skill.Target, s.env.Project.Abbreviate(skill.Path))]
		e.concerns, e.routine = model.RankConcerns(r.concerns[skill.Path])
		about := fmt.Sprintln(e.Name, e.Label(), e.Description, e.Path, loadedBy(skill))
		for _, c := range r.concerns[skill.Path] {
			about += fmt.Sprintln(c.Rule, c.Title())
		}
		about = strings.ToLower(about)
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(about, word) }) {
			listed = append(listed, e)
		}
	}
	slices.SortStableFunc(listed, func(a, b entry) int {
		if len(a.concerns) == 0 || len(b.concerns) == 0 {
			return min(len(b.concerns), 1) - min(len(a.concerns), 1)
		}
		return model.CompareConcerns(a.concerns[0], b.concerns[0])
	})
	s.skills.Set(listed)
}

// Keys returns the keys that work now.
func (s *Screen) Keys() keys.Table {
	e, funnel := s.skills.Selected(), s.usage.funnel
	none := keys.When(s.skills.Len() == 0 || e.Kind == "folder", "there is no skill")
	return s.skills.Keys(
		keys.New(keys.Deciding, "e", "edit the file, and review the change before it is written", func() { s.edit(e) }).
			Hinted("edit").Unless(none),
		keys.New(keys.Deciding, "c", "mark it as checked: it is right as it is, and its findings go", func() { s.markChecked(e) }).
			Hinted("mark as checked").Unless(none),
		keys.New(keys.Deciding, "X", "delete the file, after you confirm that in Review", func() { s.retire(e) }).
			Hinted("delete").Unless(none),
		keys.New(keys.Ordinary, "l", "open in Logs a turn that shows a finding", func() { s.env.ShowLog(turnsOf(e)[0]) }).
			Hinted(keys.When(len(turnsOf(e)) > 0, "open in Logs")).Unless(keys.When(len(turnsOf(e)) == 0, "no finding points at a turn")),
		keys.New(keys.Prompting, "/", "filter by words", func() { s.env.Ask("Filter: ", s.query, s.filter) }).
			Hinted("filter"),
		keys.New(keys.Ordinary, "esc", "drop the filter", func() { s.filter("") }).
			Hinted(keys.When(s.query != "", "show all")),
		keys.New(keys.Ordinary, "S", "chart how many cards became skills in use", s.showFunnel).
			Hinted("chart").Unless(keys.When(len(funnel) == 0, "the logs are still being read")).
			ListedIf(len(funnel) > 0 && funnel[1].Count > 0),
		keys.New(keys.Ordinary, "r", "look at the skills and the logs again", s.recheckNow),
	)
}

// showFunnel scales the bars to the second stage where the first, the turns, would dwarf all the others.
func (s *Screen) showFunnel() {
	t, most := s.env.Theme, 1
	for _, stage := range s.usage.funnel[1:] {
		most = max(most, stage.Count)
	}
	var lines []pager.Line
	for _, stage := range s.usage.funnel {
		row := draw.Spans{draw.Plain(fmt.Sprintf("%-11s %7d ", stage.Stage, stage.Count))}
		row = append(row, draw.Bar(t, stage.Count, most, 30)...)
		if stage.Count > most {
			row = append(row, draw.In(t.Link, "▸"))
		}
		lines = append(lines, pager.Styled(row...))
	}
	screen.Read(s.env, "From turns to skills in use", lines)
}

// census counts what there is, as in "7 skills, 1 agent".
func (s *Screen) census() string {
	counts := map[string]int{}
	for _, skill := range s.all {
		counts[skill.Kind]++
	}
	var parts []string
	for _, kind := range []string{"skill", "agent", "command"} {
		if counts[kind] > 0 {
			parts = append(parts, draw.Count(counts[kind], kind))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "none")
}

// status counts the files that need a look, and folds the routine concerns into a few words.
func (s *Screen) status() draw.Spans {
	t, flawed := s.env.Theme, 0
	var routine []model.Concern
	for _, all := range s.report.concerns {
		pressing, others := model.RankConcerns(all)
		flawed, routine = flawed+min(len(pressing), 1), append(routine, others...)
	}
	status := draw.Spans{draw.In(t.Good, "no findings")}
	switch {
	case s.report.concerns == nil:
		return draw.Spans{draw.In(t.Muted, "checking…")}
	case flawed > 0:
		status = draw.Spans{draw.In(t.Warning, fmt.Sprintf("%d with findings", flawed))}
	}
	if len(routine) > 0 {
		status = append(status, draw.In(t.Muted, " · "+model.CountConcerns(routine)))
	}
	return status
}

// Draw draws the screen.
func (s *Screen) Draw(width, height int) screen.Frame {
	t := s.env.Theme
	box := draw.Box{Width: width, Height: height, Title: draw.Title(t, "Skills", s.census()), Status: s.status()}
	placeholder := s.placeholder
	if s.query != "" {
		box.Title = append(box.Title, draw.In(t.Muted, " · "), draw.In(t.Accent, s.query))
		placeholder = pager.Placeholder(t, nil, "Nothing matches.", "Esc drops the filter.")
	}
	return screen.Frame{Rows: s.skills.Draw(box, placeholder)}
}

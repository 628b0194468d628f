package inboxscreen

import (
	"cmp"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
)

// Found is what is known of every project so far. It outlives the screen, which is made anew in each project.
type Found struct {
	projects []*project
	listed   bool
}

// project is what is known of one.
type project struct {
	model.Project
	waiting model.Inbox
	looked  bool
	// news stays listed until it is opened or the console ends. unseen is that which has yet to be on the terminal.
	news, unseen []model.InboxItem
	logsProblem  string
}

func (p *project) holds(root string) bool {
	return p.Root == root || slices.Contains(p.Worktrees, root)
}

func (p *project) problem() string { return cmp.Or(p.waiting.Problem, p.logsProblem) }

func (f *Found) byRoot(root string) *project {
	if i := slices.IndexFunc(f.projects, func(p *project) bool { return p.Root == root }); i >= 0 {
		return f.projects[i]
	}
	return &project{}
}

func (f *Found) setProjects(all []model.Project) {
	projects := make([]*project, len(all))
	for i, p := range all {
		projects[i] = f.byRoot(p.Root)
		projects[i].Project = p
	}
	f.projects, f.listed = projects, true
}

func (f *Found) setWaiting(waiting model.Inbox) {
	p := f.byRoot(waiting.Root)
	p.waiting, p.looked = waiting, true
}

func (f *Found) addNews(looked model.Inbox) {
	p := f.byRoot(looked.Root)
	p.logsProblem = ""
	if looked.Problem != p.waiting.Problem {
		p.logsProblem = looked.Problem
	}
	p.unseen = slices.DeleteFunc(looked.Items, func(item model.InboxItem) bool { return !isNews(item) })
	earlier := slices.DeleteFunc(p.news, func(item model.InboxItem) bool { return hasLesson(p.unseen, item) })
	p.news = slices.Concat(p.unseen, earlier)
}

func hasLesson(news []model.InboxItem, of model.InboxItem) bool {
	return slices.ContainsFunc(news, func(item model.InboxItem) bool { return item.Lesson == of.Lesson })
}

func isNews(item model.InboxItem) bool { return item.Lesson != "" }

// watchedFrom returns the projects whose changes a console in root hears of.
func (f *Found) watchedFrom(root string) []model.Project {
	return f.where(func(p *project) bool { return p.holds(root) || p.Root == model.PersonalRoot })
}

func (f *Found) present() []model.Project {
	return f.where(func(p *project) bool { return !p.waiting.Gone })
}

func (f *Found) where(holds func(*project) bool) (projects []model.Project) {
	for _, p := range f.projects {
		if holds(p) {
			projects = append(projects, p.Project)
		}
	}
	return projects
}

// from returns the projects with that of root first.
func (f *Found) from(root string) []*project {
	i := slices.IndexFunc(f.projects, func(p *project) bool { return p.holds(root) })
	if i < 0 {
		return f.projects
	}
	return slices.Concat(f.projects[i:i+1], f.projects[:i], f.projects[i+1:])
}

// row is an item, or a whole project if its item has no Kind.
type row struct {
	project *project
	item    model.InboxItem
	// group is the heading that the row stands under.
	group string
	// folded are the lessons that the row stands for together.
	folded []model.InboxItem
}

// is reports whether the row stands for an item, perhaps at another time.
func (r row) is(item model.InboxItem) bool {
	own := r.item
	return own.Kind == item.Kind && own.Root == item.Root && own.Run == item.Run && own.File == item.File &&
		own.Card == item.Card && own.Lesson == item.Lesson
}

// unseen returns the news that the row stands for and that has yet to be on the terminal.
func (r row) unseen() []model.InboxItem {
	return slices.DeleteFunc(slices.Clone(r.project.unseen), func(item model.InboxItem) bool {
		return !r.is(item) && !hasLesson(r.folded, item)
	})
}

func rowOf(p *project, group string) row {
	return row{project: p, item: model.InboxItem{Root: p.Root}, group: group}
}

// topLessons is how many of a project's new lessons get a row of their own.
const topLessons = 3

// rows lists what waits in the project and its news, with all but the first few lessons folded into one row.
func (p *project) rows(group string) (rows []row) {
	var lessons []model.InboxItem
	add := func(item model.InboxItem, folded ...model.InboxItem) {
		rows = append(rows, row{p, item, group, folded})
	}
	for _, item := range slices.Concat(p.waiting.Items, p.news) {
		if item.Kind == model.InboxLesson {
			lessons = append(lessons, item)
		} else {
			add(item)
		}
	}
	for i, item := range lessons {
		if rest := lessons[i:]; i == topLessons && len(rest) > 1 {
			add(model.InboxItem{Kind: item.Kind, Root: item.Root, Title: draw.Count(len(rest), "more lesson")}, rest...)
			break
		}
		add(item)
	}
	return rows
}

// itemRows lists the gains of power, then the rest by project, then the projects that could not be read.
// It lists nothing if nothing waits.
func (f *Found) itemRows(root string) []row {
	var gains, rest, unread []row
	for _, p := range f.from(root) {
		for _, r := range p.rows(p.title(root)) {
			if r.item.Power {
				r.group = "Gains of power: these let an agent do more"
				gains = append(gains, r)
			} else {
				rest = append(rest, r)
			}
		}
		if p.problem() != "" {
			unread = append(unread, rowOf(p, "Could not be read"))
		}
	}
	if len(gains)+len(rest) == 0 {
		return nil
	}
	return slices.Concat(gains, rest, unread)
}

func (f *Found) projectRows(root string) (rows []row) {
	for _, p := range f.from(root) {
		rows = append(rows, rowOf(p, ""))
	}
	return rows
}

func (p *project) title(root string) string {
	if p.holds(root) {
		return p.Name + " (this project)"
	}
	return p.Name
}

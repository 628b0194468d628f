// Package inboxscreen is the Inbox screen: what waits in every project, and among the personal files.
package inboxscreen

import (
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/inbox"
	"github.com/refine-tui/refine-tui/ui/internal/keys"
	"github.com/refine-tui/refine-tui/ui/internal/list"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

const (
	// othersGoStale is how long what waits in the other projects is taken to stand, since they are not watched.
	othersGoStale = 2 * time.Minute
	// atOnce is how many projects are looked at together, so that a slow one holds up no other.
	atOnce = 4
)

// Screen lists what waits, or else the projects.
type Screen struct {
	env     screen.Env
	service *inbox.Service
	found   *Found
	// visit goes to an item in its project. An item that has only a Root stands for the project.
	visit func(model.InboxItem)

	rows          []row
	cursor        list.List
	listsProjects bool
	// moved is set once the person has chosen a row. Until then the cursor stays on the most pressing.
	moved bool

	// looking finds what waits, and reading finds the news, which takes the logs.
	looking, reading work.Single
	lookedAt         time.Time
	wantsNews        bool
}

// New returns the screen, which starts from what has been found so far.
func New(env screen.Env, service *inbox.Service, found *Found, visit func(model.InboxItem)) *Screen {
	s := &Screen{env: env, service: service, found: found, visit: visit}
	s.cursor = list.List{Headed: true, OnMove: func() { s.moved = true }}
	s.relist()
	return s
}

// Refresh looks at every project, and then at its logs.
func (s *Screen) Refresh() {
	s.lookedAt, s.wantsNews = time.Time{}, true
	s.Follow()
}

// Follow looks again at this project and the personal files, and at the others only now and then.
func (s *Screen) Follow() {
	everywhere, root := time.Since(s.lookedAt) > othersGoStale, s.env.Project.Root
	projects := s.found.watchedFrom(root)
	if everywhere && !s.looking.Busy() {
		s.lookedAt = time.Now()
	}
	work.Background(s.env.Queue.Single(&s.looking, s.Follow), func() ([]model.Project, error) {
		if everywhere {
			projects = s.service.Projects()
			s.post(func() { s.found.setProjects(projects) })
		}
		s.each(projects, atOnce, func(p model.Project) {
			waiting := s.service.Waiting(p)
			s.post(func() { s.found.setWaiting(waiting) })
		})
		return projects, nil
	}, func([]model.Project, error) {
		if everywhere && s.wantsNews {
			s.wantsNews = false
			s.readNews()
		}
	})
}

func (s *Screen) readNews() {
	projects := s.found.present()
	work.Background(s.env.Queue.Single(&s.reading, s.readNews), func() (struct{}, error) {
		s.each(projects, 1, func(p model.Project) {
			looked := s.service.Look(s.env.Context, p)
			s.post(func() { s.found.addNews(looked) })
		})
		return struct{}{}, nil
	}, func(struct{}, error) {})
}

// each calls look for some projects at a time, until the console ends.
func (s *Screen) each(projects []model.Project, together int, look func(model.Project)) {
	var group errgroup.Group
	group.SetLimit(together)
	for _, p := range projects {
		group.Go(func() error {
			if s.env.Context.Err() == nil {
				look(p)
			}
			return nil
		})
	}
	_ = group.Wait() // a project's problem is part of its inbox
}

// post changes what has been found, from any goroutine.
func (s *Screen) post(change func()) {
	s.env.Queue.Post(func() {
		change()
		s.relist()
	})
}

func (s *Screen) relist() {
	selected, at := s.selected(), s.cursor.At()
	if s.listsProjects {
		s.rows = s.found.projectRows(s.env.Project.Root)
	} else {
		s.rows = s.found.itemRows(s.env.Project.Root)
	}
	if !s.moved {
		at = 0
	} else if i := slices.IndexFunc(s.rows, func(r row) bool { return r.is(selected.item) }); i >= 0 {
		at = i
	}
	s.cursor.Reset(len(s.rows), at)
}

func (s *Screen) selected() row {
	if len(s.rows) == 0 {
		return row{}
	}
	return s.rows[s.cursor.At()]
}

// markSeen records that the news among some rows has been on the terminal.
func (s *Screen) markSeen(rows []row) {
	seen := map[*project][]model.InboxItem{}
	for _, r := range rows {
		if news := r.unseen(); len(news) > 0 {
			seen[r.project] = append(seen[r.project], news...)
			r.project.unseen = slices.DeleteFunc(r.project.unseen, func(item model.InboxItem) bool { return hasLesson(news, item) })
		}
	}
	for p, items := range seen {
		s.record(model.Inbox{Project: p.Project, Items: items})
	}
}

func (s *Screen) record(seen model.Inbox) {
	work.Write(s.env.Queue, func() (struct{}, error) {
		return struct{}{}, s.service.MarkSeen(seen)
	}, func(_ struct{}, err error) {
		if err != nil {
			s.env.Fail(err)
		}
	})
}

// Keys returns the keys that work now.
func (s *Screen) Keys() keys.Table {
	r := s.selected()
	none := keys.When(len(s.rows) == 0, "nothing waits")
	gone := keys.When(r.project != nil && r.project.waiting.Gone, "this project's folder is gone")
	personal := keys.When(r.item.Kind == "" && r.item.Root == model.PersonalRoot, "these files belong to no project")
	other := "all projects"
	if s.listsProjects {
		other = "what waits"
	}
	return append(keys.Table{
		keys.New(keys.Ordinary, "enter", "go there, in its project", func() { s.open(r) }).
			Hinted(r.action()).Unless(none, gone, personal),
		keys.New(keys.Deciding, "x", "stop listing a project whose folder is gone", func() { s.forget(r.project.Project) }).
			Hinted("forget this project").Unless(keys.When(gone == "", "only a project whose folder is gone can be forgotten")),
		keys.New(keys.Ordinary, "p", "list every project, and back", s.switchList).Hinted(other),
		keys.New(keys.Ordinary, "r", "look at every project again", s.Refresh).Hinted("look again"),
	}, keys.Scroll(&s.cursor)...)
}

func (s *Screen) forget(p model.Project) {
	work.Write(s.env.Queue, func() (struct{}, error) { return struct{}{}, s.service.Forget(p) }, func(_ struct{}, err error) {
		if err != nil {
			s.env.Fail(err)
			return
		}
		s.env.Say("Forgot " + p.Name + ". It is listed again if its folder comes back.")
		s.Refresh()
	})
}

func (s *Screen) open(r row) {
	s.markSeen([]row{r})
	r.project.news = slices.DeleteFunc(r.project.news, r.is)
	s.listsProjects, s.moved = false, s.moved && !s.listsProjects
	s.relist()
	s.visit(r.item)
}

func (s *Screen) switchList() {
	s.listsProjects, s.moved = !s.listsProjects, false
	s.relist()
}

package ui

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/editor"
	"github.com/refine-tui/refine-tui/ui/internal/inboxscreen"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
	"github.com/refine-tui/refine-tui/ui/internal/terminal"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

// window is what outlives a change of project. Each project gets a console of its own, with its own screens and work.
type window struct {
	ctx      context.Context
	theme    *themes.Theme
	terminal *terminal.Terminal
	// post hands finished work to the event loop.
	post func(work.Done)
	// watches says whether consoles follow the disk by themselves.
	watches bool

	// home is the project that was opened first. Only it has the options of the command line.
	home    *pipeline.Workspace
	found   inboxscreen.Found
	current *console
	// queues are those of every console so far, since one that was left may still be clearing up.
	queues []work.Queue
	// edits are by the root of their project.
	edits map[string]*screen.Edits
}

func newWindow(ctx context.Context, theme *themes.Theme, tty *terminal.Terminal, post func(work.Done)) *window {
	return &window{ctx: ctx, theme: theme, terminal: tty, post: post, edits: map[string]*screen.Edits{}}
}

func (w *window) open(o Options) *console {
	w.home = cmp.Or(w.home, o.Workspace)
	w.current = newConsole(w, o)
	w.queues = append(w.queues, w.current.env.Queue)
	return w.current
}

func (w *window) editsIn(root string) *screen.Edits {
	if w.edits[root] == nil {
		w.edits[root] = &screen.Edits{Unsaved: map[model.Hash]string{}}
	}
	return w.edits[root]
}

// destination is an item of the Inbox, with its project open.
type destination struct {
	workspace *pipeline.Workspace
	item      model.InboxItem
}

// visit goes to an item of the Inbox. If that is in another project, the console gives way once no write is under way.
func (w *window) visit(item model.InboxItem) {
	c := w.current
	if item.Root == c.env.Project.Root || item.Root == model.PersonalRoot {
		showItem(c, item)
		return
	}
	c.leaving, c.footer.failure = true, nil
	work.Background(c.env.Queue, func() (*pipeline.Workspace, error) {
		return w.home.OpenOther(item.Root)
	}, func(other *pipeline.Workspace, err error) {
		if err != nil {
			c.leaving = false
			c.footer.Fail(err)
			return
		}
		c.next = &destination{other, item}
	})
}

func showItem(c *console, item model.InboxItem) {
	switch {
	case item.Card != "":
		c.cards.Seek(item.Card)
		c.show(c.tabs.titled("Cards"))
	case item.Lesson != "" || item.Kind == model.InboxLesson:
		c.lessons.Seek(item.Lesson)
		c.show(c.tabs.titled("Lessons"))
	default:
		c.active = c.tabs.titled("Review")
		if item.Run != (model.RunRef{}) {
			c.review.ShowAt(item.Run, item.File)
		}
	}
}

// replace ends a console, and starts the one that it has asked for.
func (w *window) replace(old *console) (tea.Model, tea.Cmd) {
	old.end()
	c := w.open(Options{Workspace: old.next.workspace, Screen: "Review"})
	showItem(c, old.next.item)
	c.footer.Say("Now in " + c.env.Project.Abbreviate(c.env.Project.Root) + ". 0 goes back to Inbox.")
	if err := old.footer.failure; err != nil {
		c.footer.Fail(fmt.Errorf("in %s: %w", old.env.Project.Abbreviate(old.env.Project.Root), err))
	}
	c.Init()
	return c.Update(tea.WindowSizeMsg{Width: old.width, Height: old.height})
}

// close returns when every project's writes have ended. It is for after the event loop has.
func (w *window) close() {
	for _, queue := range w.queues {
		queue.Wait()
	}
	for _, edits := range w.edits {
		editor.Tidy(edits)
	}
}

// watch has a console follow its project's files until it ends.
func watch(c *console) {
	ctx, queue := c.env.Context, c.env.Queue
	watcher := c.workspace.Inbox.Watch(ctx)
	queue.Relay(watcher.Changes(), c.Changed)
	c.follow = watcher.Focus
	c.watchRecords = sync.OnceFunc(func() { queue.Relay(c.workspace.Skills.Watch(ctx), c.recordsChanged) })
	if c.showsRecords() {
		c.watchRecords()
	}
}

// unlessEnded drops what a project's work or timer would do after the console has left that project.
func unlessEnded(ctx context.Context, do func()) work.Done {
	return func() {
		if ctx.Err() == nil {
			do()
		}
	}
}

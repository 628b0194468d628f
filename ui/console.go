package ui

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/model/visible"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/ui/internal/cardsscreen"
	"github.com/refine-tui/refine-tui/ui/internal/historyscreen"
	"github.com/refine-tui/refine-tui/ui/internal/inboxscreen"
	"github.com/refine-tui/refine-tui/ui/internal/keys"
	"github.com/refine-tui/refine-tui/ui/internal/lessonsscreen"
	"github.com/refine-tui/refine-tui/ui/internal/logsscreen"
	"github.com/refine-tui/refine-tui/ui/internal/reviewscreen"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
	"github.com/refine-tui/refine-tui/ui/internal/skillsscreen"
	"github.com/refine-tui/refine-tui/ui/internal/terminal"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

// console is the root model for one project. It only routes: keys to the pane that has them, and finished work to
// whoever asked.
type console struct {
	window    *window
	workspace *pipeline.Workspace
	env       screen.Env
	// end stops the project's watchers and background work, and has their late results dropped.
	end    context.CancelFunc
	follow func(model.Run)
	// watchRecords starts to follow what only the screens other than Review show. It may be called again.
	watchRecords func()

	inbox   *inboxscreen.Screen
	review  *reviewscreen.Screen
	logs    *logsscreen.Screen
	cards   *cardsscreen.Screen
	lessons *lessonsscreen.Screen
	tabs    tabs
	active  tab
	dialog  screen.Pane
	footer  footer

	width, height int
	terminal      *terminal.Terminal
	frame         terminal.Frame
	// pastingUntil is how long more keys still count as the rest of some pasted text.
	pastingUntil time.Time
	// lastY is when Y was pressed, if it was the latest key.
	lastY time.Time

	// commands are for Bubble Tea to run after this update.
	commands []tea.Cmd
	quitting bool
	// leaving is set from when another project is asked for, and next once that is open.
	leaving bool
	next    *destination
}

type tab struct {
	key, title string
	screen     screen.Screen
}

type tabs []tab

func (all tabs) titled(title string) tab {
	return all[slices.IndexFunc(all, func(t tab) bool { return t.title == title })]
}

func newConsole(win *window, o Options) *console {
	w := o.Workspace
	ctx, end := context.WithCancel(win.ctx)
	c := &console{window: win, workspace: w, end: end, terminal: win.terminal, footer: footer{theme: win.theme}}
	c.follow, c.watchRecords = func(model.Run) {}, func() {}
	c.env = screen.Env{
		Console: c, Footer: &c.footer, Context: ctx, Project: w.Project, Theme: win.theme,
		Queue: work.NewQueue(func(done work.Done) { win.post(unlessEnded(ctx, done)) }),
		Edits: win.editsIn(w.Project.Root),
	}
	c.review = reviewscreen.New(c.env, reviewscreen.Services{
		Runs: w.Runs, Judge: w.Judge, Evidence: w.Evidence, Decisions: w.Decisions, Writer: w.Writer, Refiner: w.Refiner,
		Branches: w.Branches,
	}, o.Run)
	c.logs = logsscreen.New(c.env, logsscreen.Services{
		Logs: w.Logs, Cards: w.Cards, Collector: w.Collector, Refiner: w.Refiner,
	}, o.Logs, o.Filter)
	c.cards = cardsscreen.New(c.env, cardsscreen.Services{Cards: w.Cards, Drafts: w.Drafts})
	skills := skillsscreen.New(c.env, skillsscreen.Services{
		Skills: w.Skills, Rechecker: w.Rechecker, Logs: w.Logs, Lessons: w.Lessons,
	})
	history := historyscreen.New(c.env, historyscreen.Services{History: w.History, Writer: w.Writer, Lessons: w.Lessons})
	c.lessons = lessonsscreen.New(c.env, lessonsscreen.Services{
		Lessons: w.Lessons, Logs: w.Logs, Refiner: w.Refiner, History: w.History, Writer: w.Writer,
	})
	c.inbox = inboxscreen.New(c.env, win.home.Inbox, &win.found, win.visit)
	c.tabs = tabs{
		{"0", "Inbox", c.inbox},
		{"1", "Review", c.review},
		{"2", "Logs", c.logs},
		{"3", "Cards", c.cards},
		{"4", "Skills", skills},
		{"5", "History", history},
		{"6", "Lessons", c.lessons},
	}
	c.active = c.tabs.titled(cmp.Or(o.Screen, "Review"))
	if o.Screen == "" {
		c.review.OnNoneWaiting = func() { c.show(c.tabs.titled("Inbox")) }
	}
	return c
}

func (c *console) Init() tea.Cmd {
	if c.window.watches {
		watch(c)
	}
	c.Changed()
	c.keepFresh()
	c.After(time.Second, c.lessons.Follow) // the host deletes old logs, whether or not anyone looks at Lessons
	release := c.env.Queue.Hold()
	work.Background(c.env.Queue, func() (struct{}, error) {
		defer release()
		return struct{}{}, c.workspace.Runs.Tidy()
	}, func(_ struct{}, err error) {
		if err != nil {
			c.footer.Fail(err)
		}
	})
	return nil
}

// keepFresh redraws the ages, and looks at what is not watched because it changes all the time, such as the logs.
func (c *console) keepFresh() {
	c.After(30*time.Second, func() {
		c.recordsChanged()
		c.keepFresh()
	})
}

// recordsChanged refreshes the screen in view, unless it is one that follows the disk by itself.
func (c *console) recordsChanged() {
	switch c.active.screen {
	case c.review, c.logs:
	case c.inbox:
		c.inbox.Follow()
	case c.lessons:
		c.lessons.Follow()
	default:
		c.active.screen.Refresh()
	}
}

func (c *console) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	c.terminal.Settle()
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		c.width, c.height = msg.Width, msg.Height
		c.terminal.Refresh()
		slog.Debug("size", "columns", c.width, "rows", c.height)
	case tea.KeyMsg:
		c.receive(msg, time.Now())
	case tea.MouseMsg:
		c.wheel(msg)
	case work.Done:
		msg()
	}
	if c.quitting && !c.env.Queue.Writing() {
		return c, tea.Quit
	}
	if c.next != nil && !c.quitting && !c.env.Queue.Writing() && !c.env.Edits.Open {
		return c.window.replace(c)
	}
	c.frame = c.draw()
	c.terminal.Show(c.frame)
	commands := c.commands
	c.commands = nil
	return c, tea.Batch(commands...)
}

func (c *console) View() string { return strings.Join(c.frame.Rows, "\n") }

// keys returns the keys that work now.
func (c *console) keys() keys.Table {
	if c.dialog != nil {
		return c.dialog.Keys()
	}
	table := append(c.active.screen.Keys(), c.ownKeys()...)
	if c.active.screen == c.review {
		table.Lead(c.review.Onward())
	}
	return table
}

func (c *console) ownKeys() keys.Table {
	var table keys.Table
	for _, t := range c.tabs {
		show := keys.New(keys.Moving, t.key, fmt.Sprintf("the %s screen", t.title), func() { c.show(t) })
		table = append(table, show.ListedIf(c.isInSight(t)))
	}
	return append(table,
		keys.New(keys.Ordinary, "?", "list the keys", c.showHelp).Hinted("help"),
		keys.New(keys.Ordinary, "ctrl+z", "suspend", func() { c.lend(terminal.Suspend, func(error) {}) }),
		keys.New(keys.Ordinary, "q ctrl+c", "quit; decisions are saved as they are made", c.quit),
	)
}

// quit ends the console once no write is under way. What fails from now on is too late to be read on screen.
func (c *console) quit() {
	if !c.quitting {
		c.quitting, c.footer.failure = true, nil
	}
}

func (c *console) show(t tab) {
	c.active, c.review.OnNoneWaiting = t, nil
	if c.showsRecords() {
		c.watchRecords()
	}
	t.screen.Refresh()
}

// showsRecords reports whether the screen in view is one of those for which watchRecords watches.
func (c *console) showsRecords() bool {
	return !slices.Contains([]screen.Screen{c.inbox, c.review, c.logs}, c.active.screen)
}

func (c *console) Open(dialog screen.Pane) { c.dialog = dialog }

func (c *console) Close(dialog screen.Pane) {
	if c.dialog == dialog {
		c.dialog = nil
	}
}

func (c *console) After(delay time.Duration, do func()) {
	c.commands = append(c.commands, tea.Tick(delay, func(time.Time) tea.Msg { return unlessEnded(c.env.Context, do) }))
}

func (c *console) Copy(text string) {
	if len(visible.Find(text)) > 0 {
		text = visible.Text(text)
	}
	work.Background(c.env.Queue, func() (int, error) {
		return io.WriteString(c.terminal, ansi.SetSystemClipboard(text))
	}, func(_ int, err error) {
		if err != nil {
			c.footer.Fail(err)
			return
		}
		c.footer.Say("Copied, if your terminal allows it (OSC 52).")
	})
}

func (c *console) Run(program *exec.Cmd, ended func(error)) {
	program.Stdin, program.Stdout, program.Stderr = os.Stdin, os.Stdout, os.Stdout // standard error is silenced
	c.lend(program.Run, ended)
}

func (c *console) lend(use func() error, ended func(error)) {
	done := func(err error) tea.Msg { return work.Done(func() { ended(err) }) }
	c.commands = append(c.commands, c.terminal.Lend(use, done))
}

// Changed looks for new runs and cards wherever the user is, since those are announced.
func (c *console) Changed() {
	c.review.Refresh()
	switch c.active.screen {
	case c.review:
	case c.inbox:
		c.inbox.Follow()
	default:
		c.active.screen.Refresh()
	}
	if c.active.screen != c.cards {
		c.cards.Recount()
	}
}

func (c *console) Follow(run model.Run) { c.follow(run) }

func (c *console) ShowRun(ref model.RunRef) {
	c.active, c.footer.news = c.tabs.titled("Review"), ""
	c.review.Show(ref)
}

func (c *console) ShowLog(at model.TurnRef) {
	c.active = c.tabs.titled("Logs")
	c.logs.Show(at)
}

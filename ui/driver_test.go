package ui

import (
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/terminal"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

// driver runs the console without a terminal. After each key it finishes all work and paints the frame.
type driver struct {
	tb      testing.TB
	dir     string
	console *console
	done    chan work.Done
	// settings is the start of config.toml.
	settings string
}

func newDriver(tb testing.TB) *driver {
	d := &driver{tb: tb, dir: tb.TempDir()}
	d.write("root/README.md", "A project.\n")
	d.write("session/log.txt", "make test failed\nmake schema worked\n")
	return d
}

func (d *driver) must(err error) {
	d.tb.Helper()
	if err != nil {
		d.tb.Fatal(err)
	}
}

func (d *driver) write(path, text string) {
	path = filepath.Join(d.dir, path)
	d.must(os.MkdirAll(filepath.Dir(path), 0o750))
	d.must(os.WriteFile(path, []byte(text), 0o600))
}

func (d *driver) writeJSON(path string, value any) {
	text, err := json.Marshal(value)
	d.must(err)
	d.write(path, string(text))
}

// tree returns every file of the root.
func (d *driver) tree() map[string]string {
	files, root := map[string]string{}, os.DirFS(filepath.Join(d.dir, "root"))
	d.must(fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var text []byte
			text, err = fs.ReadFile(root, path)
			files[path] = string(text)
		}
		return err
	}))
	return files
}

func (d *driver) addRun(id string, proposals ...model.Proposal) {
	d.writeJSON("session/refine/"+id+"/evidence/manifest.json", model.Manifest{
		RunID:   id,
		Present: []model.Source{{Kind: "session", Label: "session transcript", Path: "log.txt"}},
		Missing: []model.Source{{Kind: "room-transcript", Label: "#design", Reason: "nobody exported the room"}},
	})
	for i, p := range proposals {
		d.putProposal(id, i, p)
	}
}

func (d *driver) putProposal(run string, i int, p model.Proposal) {
	d.writeJSON(fmt.Sprintf("session/refine/%s/proposals/%03d.json", run, i), p)
}

func skillPath(name string) string { return "skills/" + name + "/SKILL.md" }

func skillText(name string) string {
	return "---\nname: " + name + "\ndescription: How to " + name + "\n---\n\nFirst.\n\n\n\n\n\n\n\nLast.\n"
}

// addition puts a skill in the root, and proposes lines to follow its line after.
func (d *driver) addition(name, after string, lines ...string) model.Proposal {
	d.write("root/"+skillPath(name), skillText(name))
	return model.Proposal{
		TargetPath: skillPath(name), Diff: "@@\n " + after + "\n+" + strings.Join(lines, "\n+") + "\n",
		Justification: "The tests failed without it.", Evidence: []model.Citation{{Source: "session transcript", Locator: "line 2"}},
	}
}

func (d *driver) refused() model.Proposal {
	p := d.addition("other", "Last.", "More.")
	p.TargetPath = "README.md"
	return p
}

func steps(n int) []string {
	lines := make([]string, n)
	for i := range lines {
		lines[i] = fmt.Sprintf("%d. Run `make step-%d` and read what it **prints** before you go on to the next step of this long list.", i+1, i+1)
	}
	return lines
}

func (d *driver) open(width, height int) {
	d.openIn("root", filepath.Join(d.dir, "session"), width, height)
}

func (d *driver) openIn(root, session string, width, height int) {
	workspace, err := pipeline.Open(project.Options{
		Root: filepath.Join(d.dir, root), Session: session,
		Getenv: func(name string) string { return map[string]string{"HOME": filepath.Join(d.dir, "home")}[name] },
	})
	d.must(err)
	done := make(chan work.Done, 1000)
	tty := terminal.New(nil, nil, false)
	tty.Attach(io.Discard)
	theme := themes.New("dark", themes.Terminal{Profile: termenv.TrueColor})
	win := newWindow(d.tb.Context(), theme, tty, func(end work.Done) { done <- end })
	d.done, d.console = done, win.open(Options{Workspace: workspace})
	d.console.Init()
	d.resize(width, height)
}

func (d *driver) resize(width, height int) { d.send(tea.WindowSizeMsg{Width: width, Height: height}) }

// changed does what the watcher would.
func (d *driver) changed() { d.send(work.Done(d.console.Changed)) }

// update hands over one message, and goes on with the console that comes back, as Bubble Tea does.
func (d *driver) update(msg tea.Msg) {
	next, _ := d.console.Update(msg)
	d.console = next.(*console)
}

func (d *driver) send(msg tea.Msg) {
	d.update(msg)
	for {
		d.finishWork()
		if _, reported := d.console.terminal.Paint(); !reported {
			return
		}
		d.update(nil)
	}
}

func (d *driver) finishWork() {
	for !d.console.env.Queue.Idle() {
		d.update(<-d.done)
	}
}

func keyOf(name string) tea.KeyMsg {
	named := map[string]tea.KeyType{"enter": tea.KeyEnter, "esc": tea.KeyEsc, "tab": tea.KeyTab, "space": tea.KeySpace, "down": tea.KeyDown}
	if kind, ok := named[name]; ok {
		return tea.KeyMsg{Type: kind}
	}
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name)}
}

// press presses keys as a person does, one at a time.
func (d *driver) press(names string) {
	for name := range strings.FieldsSeq(names) {
		d.console.lastY = time.Time{} // the person has had time to read
		d.send(keyOf(name))
	}
}

// pressUnpainted presses keys so fast that the terminal gets none of their frames.
func (d *driver) pressUnpainted(names string) {
	for name := range strings.FieldsSeq(names) {
		d.update(keyOf(name))
		d.finishWork()
	}
}

func (d *driver) screen() string { return ansi.Strip(d.console.View()) }

func (d *driver) has(text string) bool { return strings.Contains(d.screen(), text) }

func (d *driver) shows(texts ...string) {
	d.tb.Helper()
	for _, text := range texts {
		if !d.has(text) {
			d.tb.Fatalf("the screen lacks %q:\n%s", text, d.screen())
		}
	}
}

func (d *driver) lacks(text string) {
	d.tb.Helper()
	if d.has(text) {
		d.tb.Fatalf("the screen has %q:\n%s", text, d.screen())
	}
}

// pageUntil presses Space until the screen has text.
func (d *driver) pageUntil(text string) {
	d.tb.Helper()
	for n := 0; n < 200 && !d.has(text); n++ {
		d.press("space")
	}
	d.shows(text)
}

// awaits handles what the logs' index reports until the screen has every text.
func (d *driver) awaits(texts ...string) {
	d.tb.Helper()
	patience := time.After(20 * time.Second)
	for slices.ContainsFunc(texts, func(text string) bool { return !d.has(text) }) {
		select {
		case end := <-d.done:
			d.send(end)
		case <-patience:
			d.shows(texts...)
		}
	}
}

package ui

import (
	"log/slog"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/keys"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
)

const (
	pasteGap = 40 * time.Millisecond
	// heldGap is longer than keyboards wait before they repeat a key that is held.
	heldGap = 700 * time.Millisecond
)

func (c *console) receive(key tea.KeyMsg, now time.Time) {
	crowded := c.terminal.Keyboard.Crowded()
	pasting := crowded && now.Before(c.pastingUntil)
	isHeld := c.isHeldY(key, now)
	switch {
	case key.Type == tea.KeyCtrlC:
		c.quit()
	case c.quitting, c.leaving:
	case c.tooSmall():
		if key.String() == "q" {
			c.quit()
		}
	case c.footer.prompt != nil:
		c.footer.receive(key)
	case pasting || key.Paste || len(key.Runes) > 1 && !c.isRunOfMoves(key.Runes):
		c.pastingUntil = now.Add(pasteGap)
		c.dismissDialog()
		c.footer.Warn("That looked like pasted text, so it was ignored.")
	case isHeld && c.dialog != nil:
		c.footer.Warn("That Y came right after the last one, so it was ignored. Read this, then press Y again.")
	case key.Alt:
		// Esc with another key close behind it arrives as one.
		c.press("esc", crowded)
		key.Alt = false
		c.press(nameOf(key), crowded)
	case len(key.Runes) > 1:
		c.pressEach(key.Runes)
	default:
		c.press(nameOf(key), crowded)
	}
}

// isHeldY is given every key. One dialog can lead to another, and one press of Y must not confirm both.
func (c *console) isHeldY(key tea.KeyMsg, now time.Time) bool {
	if key.String() != "Y" {
		c.lastY = time.Time{}
		return false
	}
	last := c.lastY
	c.lastY = now
	return now.Sub(last) < heldGap
}

func nameOf(key tea.KeyMsg) string {
	if key.Type == tea.KeySpace {
		return "space"
	}
	return key.String()
}

// isRunOfMoves reports whether runes that came together only move, up to a key that takes the rest as text.
func (c *console) isRunOfMoves(runes []rune) bool {
	table := c.keys()
	for _, r := range runes {
		if b, _ := table.Find(string(r)); b.Kind != keys.Moving {
			return b.Kind == keys.Prompting
		}
	}
	return true
}

func (c *console) pressEach(runes []rune) {
	for i, r := range runes {
		if c.footer.prompt != nil {
			c.footer.receive(tea.KeyMsg{Type: tea.KeyRunes, Runes: runes[i:]})
			return
		}
		c.press(string(r), true)
	}
}

func (c *console) press(name string, crowded bool) {
	c.footer.notice = draw.Span{}
	if c.dialog == nil {
		c.footer.news = ""
	}
	switch b, bound := c.keys().Find(name); {
	case !bound:
		c.dismissDialog()
	case b.Blocked != "":
		c.footer.Warn(b.Label() + ": " + b.Blocked)
	case b.Kind == keys.Deciding && crowded:
		c.dismissDialog()
		c.footer.Warn(b.Label() + " came with other keys, as pasted text does, so it was ignored. Press it on its own.")
	default:
		slog.Debug("key", "name", name, "screen", c.active.title, "dialog", c.dialog != nil)
		b.Do()
	}
}

func (c *console) dismissDialog() {
	if dialog, ok := c.dialog.(screen.Dismisser); ok {
		dialog.Dismiss()
	}
}

// wheel scrolls whatever the arrow keys would.
func (c *console) wheel(mouse tea.MouseMsg) {
	const rows = 3
	name := map[tea.MouseButton]string{tea.MouseButtonWheelUp: "up", tea.MouseButtonWheelDown: "down"}[mouse.Button]
	for range rows {
		if b, bound := c.keys().Find(name); bound && c.footer.prompt == nil && !c.tooSmall() {
			b.Do()
		}
	}
}

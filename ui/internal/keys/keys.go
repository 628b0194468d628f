// Package keys holds one record for each key. The same records run the key, fill the footer and write the help.
package keys

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"
)

// Kind says how sure we must be that a person meant to press a key.
type Kind int

// The kinds of key.
const (
	// Ordinary keys are harmless, but are not taken out of a run of text.
	Ordinary Kind = iota
	// Moving keys may come in a run, as they do when one is held on a slow link.
	Moving
	// Prompting keys take the text that follows them.
	Prompting
	// Deciding keys record or write something, and count only when pressed on their own.
	Deciding
)

// Binding is a key and what it does.
type Binding struct {
	key.Binding
	Kind Kind
	Do   func()
	// Hint is the word that the footer shows while the key is available. Without one, the key is only in the help.
	Hint string
	// Leads puts it before the other hints, as the likely next step.
	Leads bool
	// Blocked says why the key is unavailable, or is empty.
	Blocked string
	// Unlisted keeps the key out of the help and the footer. It works all the same.
	Unlisted bool
}

// New binds the keys, whose names are Bubble Tea's and are parted by spaces.
func New(kind Kind, names, help string, do func()) Binding {
	keys := strings.Fields(names)
	shown := make([]string, len(keys))
	for i, name := range keys {
		shown[i] = label(name)
	}
	binding := key.NewBinding(key.WithKeys(keys...), key.WithHelp(strings.Join(shown, " "), help))
	return Binding{Binding: binding, Kind: kind, Do: do}
}

func label(name string) string {
	if letter, ok := strings.CutPrefix(name, "ctrl+"); ok {
		return "Ctrl-" + strings.ToUpper(letter)
	}
	return cmp.Or(labels[name], name)
}

var labels = map[string]string{
	"up": "↑", "down": "↓", "left": "←", "right": "→", "pgup": "PgUp", "pgdown": "PgDn", "home": "Home", "end": "End",
	"space": "Space", "enter": "Enter", "esc": "Esc", "tab": "Tab", "shift+tab": "Shift-Tab",
}

// Hinted puts the key in the footer.
func (b Binding) Hinted(hint string) Binding {
	b.Hint = hint
	return b
}

// ListedIf keeps the key from a user who has no use for it.
func (b Binding) ListedIf(useful bool) Binding {
	if !useful {
		b.Unlisted, b.Hint = true, ""
	}
	return b
}

// Unless makes the key unavailable for the first of these reasons that is not empty.
func (b Binding) Unless(reasons ...string) Binding {
	for _, why := range reasons {
		if b.Blocked == "" {
			b.Blocked = why
		}
	}
	return b
}

// When returns why if the condition holds, for use with Unless.
func When(condition bool, why string) string {
	if condition {
		return why
	}
	return ""
}

// Label names the binding's first key.
func (b Binding) Label() string { return label(b.Keys()[0]) }

// Table is the keys that work at one moment. The first binding of a key wins.
type Table []Binding

// Find returns the binding of a key.
func (t Table) Find(name string) (Binding, bool) {
	for _, b := range t {
		if slices.Contains(b.Keys(), name) {
			return b, true
		}
	}
	return Binding{}, false
}

// Lead makes a key the likely next step, under that hint.
func (t Table) Lead(name, hint string) Table {
	if i := slices.IndexFunc(t, func(b Binding) bool { return slices.Contains(b.Keys(), name) }); i >= 0 {
		t[i].Hint, t[i].Leads = hint, true
	}
	return t
}

// Offered returns the hinted keys that work, with those that lead first.
func (t Table) Offered() Table {
	var leading, others Table
	for _, b := range t {
		isSameKey := func(earlier Binding) bool { return earlier.Label() == b.Label() }
		switch {
		case b.Hint == "" || b.Blocked != "":
		case slices.ContainsFunc(leading, isSameKey) || slices.ContainsFunc(others, isSameKey): // the first one has the key
		case b.Leads:
			leading = append(leading, b)
		default:
			others = append(others, b)
		}
	}
	return append(leading, others...)
}

// Scroller is a list or a text that the moving keys act on.
type Scroller interface {
	Move(rows int)
	PageSize() int
}

// Scroll binds the moving keys.
func Scroll(s Scroller) Table {
	const far = math.MaxInt32
	by := func(rows int) func() { return func() { s.Move(rows) } }
	page, half := max(s.PageSize(), 1), max(s.PageSize()/2, 1)
	return Table{
		New(Moving, "j down", "down a row", by(1)),
		New(Moving, "k up", "up a row", by(-1)),
		New(Moving, "space pgdown", "down a page", by(page)),
		New(Moving, "b pgup", "up a page", by(-page)),
		New(Moving, "ctrl+d", "down half a page", by(half)),
		New(Moving, "ctrl+u", "up half a page", by(-half)),
		New(Moving, "g home", "to the top", by(-far)),
		New(Moving, "G end", "to the end", by(far)),
	}
}

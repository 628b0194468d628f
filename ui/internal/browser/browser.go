// Package browser is a list above the text of its selected entry, which is how most screens look.
package browser

import (
	"reflect"
	"slices"

	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/keys"
	"github.com/refine-tui/refine-tui/ui/internal/list"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

// Entries says how to show entries of one type.
type Entries[T any] interface {
	// Same reports whether two values are the same entry, perhaps at different times.
	Same(a, b T) bool
	Row(entry T, width int) draw.Spans
	Title(entry T) string
	// Text may read the disk, and so does not run on the event loop.
	Text(entry T) []pager.Line
}

// Browser holds the entries, the selection and its text.
type Browser[T any] struct {
	env     screen.Env
	entries Entries[T]
	all     []T
	cursor  list.List
	// sought is the entry to select when the entries are next set.
	sought func(T) bool

	text              *pager.Pager
	textOf            T
	loading           work.Single
	reading, outdated bool
}

// New returns an empty browser.
func New[T any](env screen.Env, entries Entries[T]) *Browser[T] {
	b := &Browser[T]{env: env, entries: entries}
	b.cursor.OnMove = b.load
	return b
}

// Set replaces the entries. The selection stays on its entry.
func (b *Browser[T]) Set(all []T) {
	at := b.cursor.At()
	if selected := b.Selected(); len(b.all) > 0 {
		if i := slices.IndexFunc(all, func(e T) bool { return b.entries.Same(e, selected) }); i >= 0 {
			at = i
		}
	}
	if b.sought != nil {
		if i := slices.IndexFunc(all, b.sought); i >= 0 {
			at = i
		}
		b.sought = nil
	}
	b.all, b.reading = all, b.reading && len(all) > 0
	b.cursor.Reset(len(all), at)
	b.outdated = !b.reading // an entry's text can change without it, but is not swapped under its reader
	b.load()
}

// Seek selects an entry. One that is not listed is sought once more, when the entries are next set.
func (b *Browser[T]) Seek(is func(T) bool) {
	b.sought, b.reading = is, false
	if slices.ContainsFunc(b.all, is) {
		b.Set(b.all)
	}
}

// IsAtTop reports whether the list has the focus, with its first entry selected.
func (b *Browser[T]) IsAtTop() bool { return b.cursor.At() == 0 && !b.reading }

// Len returns the number of entries.
func (b *Browser[T]) Len() int { return len(b.all) }

// Selected returns the selected entry, or the zero one if there is none.
func (b *Browser[T]) Selected() (entry T) {
	if len(b.all) > 0 {
		entry = b.all[b.cursor.At()]
	}
	return entry
}

func (b *Browser[T]) load() {
	entry := b.Selected()
	if len(b.all) == 0 || b.text != nil && !b.outdated && reflect.DeepEqual(entry, b.textOf) {
		return
	}
	b.outdated = b.outdated && b.loading.Busy()
	work.Background(b.env.Queue.Single(&b.loading, b.load), func() (*pager.Pager, error) {
		return pager.New(b.env.Theme, b.entries.Text(entry)), nil
	}, func(text *pager.Pager, _ error) {
		if b.text != nil && b.entries.Same(entry, b.textOf) {
			text.GoTo(b.text.TopLine())
		}
		b.text, b.textOf = text, entry
		b.load()
	})
}

// Keys puts a screen's own keys among the browser's. While the text has the focus, the browser's come first.
func (b *Browser[T]) Keys(own ...keys.Binding) keys.Table {
	// While the list is hidden, only the text says which entry a key would act on.
	if b.reading && (b.text == nil || !b.entries.Same(b.Selected(), b.textOf)) {
		for i, binding := range own {
			own[i] = binding.Unless(keys.When(binding.Kind == keys.Deciding, "this entry is still being read"))
		}
	}
	steps := keys.Table{
		keys.New(keys.Moving, "J", "next entry", func() { b.cursor.Move(1) }),
		keys.New(keys.Moving, "K", "previous entry", func() { b.cursor.Move(-1) }),
	}
	if b.reading && b.text != nil {
		back := keys.New(keys.Ordinary, "esc tab", "back to the list", func() { b.reading = false }).Hinted("back")
		return slices.Concat(keys.Table{back}, b.text.Keys(b.env), own, steps, keys.Scroll(b.text))
	}
	read := keys.New(keys.Ordinary, "enter tab", "read the entry", func() { b.reading = true }).
		Hinted("read").Unless(keys.When(len(b.all) == 0, "the list is empty"))
	return slices.Concat(keys.Table{read}, own, steps, keys.Scroll(&b.cursor))
}

// Draw fills a box, whose title and status go to the list. With no entries, it shows the placeholder.
func (b *Browser[T]) Draw(box draw.Box, placeholder []pager.Line) []string {
	t := b.env.Theme
	box.Focused = true
	if len(b.all) == 0 {
		return pager.New(t, placeholder).Draw(box)
	}
	var rows []string
	lower := draw.Box{Width: box.Width, Height: box.Height, Focused: b.reading}
	if !b.reading {
		box.Height = min(len(b.all)+2, box.Height*2/5+1)
		lower.Height -= box.Height
		rows = b.cursor.Draw(t, box, func(i, width int) []draw.Spans {
			return []draw.Spans{b.entries.Row(b.all[i], width)}
		})
	}
	if b.text == nil {
		return append(rows, lower.Around(t, nil)...)
	}
	lower.Title = draw.Spans{draw.In(t.Strong, draw.Tail(b.entries.Title(b.textOf), box.Width-4))}
	return append(rows, b.text.Draw(lower)...)
}

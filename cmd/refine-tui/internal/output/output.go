// Package output prints what the commands report, so that text from an agent stays text.
package output

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"text/tabwriter"
	"unicode/utf16"

	"github.com/refine-tui/refine-tui/model/visible"
)

// Printer sends data to one stream and messages to another. A failed write of data is reported by Flush.
type Printer struct {
	data     *bufio.Writer
	messages io.Writer
}

// New returns a Printer on two streams.
func New(data, messages io.Writer) *Printer { return &Printer{bufio.NewWriter(data), messages} }

// Flush writes the data that is still buffered.
func (p *Printer) Flush() error { return p.data.Flush() }

// Raw prints text byte for byte.
func (p *Printer) Raw(text string) { fmt.Fprint(p.data, text) }

// Linef prints exactly one line of data, with hidden characters named.
func (p *Printer) Linef(format string, args ...any) {
	fmt.Fprintln(p.data, visible.Line(fmt.Sprintf(format, args...)))
}

// Table prints rows in aligned columns, with hidden characters named.
func (p *Printer) Table(rows [][]string) {
	table := tabwriter.NewWriter(p.data, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = visible.Line(cell)
		}
		fmt.Fprintln(table, strings.TrimRight(strings.Join(cells, "\t"), "\t"))
	}
	_ = table.Flush() // p.data keeps the error
}

// Notef prints a message after the data so far. Its later lines are indented, so none can pass for another message.
func (p *Printer) Notef(format string, args ...any) {
	_ = p.data.Flush() // p.data keeps the error
	message := strings.TrimSpace(visible.Text(fmt.Sprintf(format, args...)))
	slog.Debug("message", "text", message)
	fmt.Fprintln(p.messages, "refine-tui:", strings.ReplaceAll(message, "\n", "\n  "))
}

// JSON prints a list as an array, which is [] when the list is empty.
func JSON[T any](p *Printer, list []T) error {
	encoded, err := Array(list)
	p.Encoded(encoded)
	return err
}

// Array returns the text that JSON prints.
func Array[T any](list []T) (string, error) {
	if list == nil {
		list = []T{}
	}
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "\t")
	err := encoder.Encode(list)
	return encoded.String(), err
}

// Encoded prints JSON, with hidden characters written as \uXXXX.
func (p *Printer) Encoded(text string) {
	at := 0
	for _, hidden := range visible.Find(text) {
		if hidden.Lookalike {
			continue // it can be a letter of an escape
		}
		p.Raw(text[at:hidden.Start])
		for _, unit := range utf16.Encode([]rune(text[hidden.Start:hidden.End])) {
			fmt.Fprintf(p.data, `\u%04x`, unit)
		}
		at = hidden.End
	}
	p.Raw(text[at:])
}

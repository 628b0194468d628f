package ui

import (
	"cmp"
	"log/slog"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/help"
	"github.com/charmbracelet/bubbles/key"
	"github.com/charmbracelet/lipgloss"

	"github.com/refine-tui/refine-tui/model/visible"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/keys"
)

// footer is the foot of the screen. It holds a prompt, or else the keys below any notice.
type footer struct {
	theme  *themes.Theme
	prompt *prompt
	notice draw.Span
	// news is shown after the notice, and waits while a dialog is open.
	news string
	// failure is the last error that was put in a notice.
	failure error
}

func (f *footer) Say(text string)  { f.notice = draw.In(f.theme.Good, text) }
func (f *footer) Warn(text string) { f.notice = draw.In(f.theme.Warning, text) }

func (f *footer) Announce(text string) { f.news = text }

func (f *footer) Fail(err error) {
	f.notice = draw.In(f.theme.Bad, "✗ "+err.Error())
	f.failure = err
	slog.Debug("failure shown", "error", err)
}

// noticeRows wraps the notice to no more than most rows.
func (f *footer) noticeRows(width, most int, withNews bool) []draw.Spans {
	if f.prompt != nil {
		return nil
	}
	notice := f.notice
	if withNews && f.news != "" {
		notice = draw.In(cmp.Or(notice.Style, f.theme.Accent), strings.TrimSpace(notice.Text+" "+f.news))
	}
	var rows []draw.Spans
	for line := range strings.SplitSeq(visible.Text(notice.Text), "\n") {
		for _, text := range draw.Wrap(line, width-2) {
			rows = append(rows, draw.Spans{draw.In(notice.Style, " "+text)})
		}
	}
	return rows[:min(len(rows), most)]
}

// draw returns the rows of the notice, and one more. The screen's status stands at the right of that.
func (f *footer) draw(notice []draw.Spans, table keys.Table, status draw.Spans, width int) (rows []string) {
	if f.prompt != nil {
		return []string{f.prompt.row(f.theme, width).Render()}
	}
	for _, row := range notice {
		rows = append(rows, row.Fit(width).Render())
	}
	status = append(status, draw.Plain(" "))
	return append(rows, draw.Across(f.hints(table, width-status.Width()), status, width))
}

// hints lists as many keys as fit. The last of them, which leads to the rest, always stays.
func (f *footer) hints(table keys.Table, width int) string {
	var hints []key.Binding
	for _, b := range table.Offered() {
		b.SetHelp(f.theme.Accent.Render(b.Label()), b.Hint)
		hints = append(hints, b.Binding)
	}
	view, padded := help.Model{ShortSeparator: "  "}, lipgloss.NewStyle().Padding(0, 1)
	for {
		row := padded.Render(view.ShortHelpView(hints))
		if len(hints) < 2 || lipgloss.Width(row) <= width {
			return row
		}
		hints = slices.Delete(hints, len(hints)-2, len(hints)-1)
	}
}

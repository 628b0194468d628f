package reviewscreen

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/review"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/filter"
	"github.com/refine-tui/refine-tui/ui/internal/list"
)

// proposalList is the pane that lists a run's proposals.
type proposalList struct {
	theme  *themes.Theme
	run    *model.Run
	filter filter.Filter
	// entries are the proposals that are listed, in the list's order.
	entries     []filter.Entry
	cursor      list.List
	maskedPaths map[string]string
}

// relist lists the proposals anew. The one in that file, if any, is listed and selected whatever the filter says.
func (l *proposalList) relist(file string) {
	stays := slices.IndexFunc(l.run.Items, func(item model.Item) bool { return file != "" && item.File == file })
	l.entries = l.filter.Apply(len(l.run.Items), func(i int) filter.Facts {
		item := l.run.Items[i]
		_, state, _ := strings.Cut(standingOf(l.theme, *l.run, item).Text, " ")
		return filter.Facts{State: state, Targets: []string{l.masked(targetOf(item))}, At: l.run.CreatedAt}
	}, stays)
	at := l.placeOf(stays)
	if at < 0 {
		at = l.cursor.At()
	}
	l.cursor.Reset(len(l.entries), at)
}

// placeOf returns where the run's proposal of that index is listed, or -1.
func (l *proposalList) placeOf(index int) int {
	return slices.IndexFunc(l.entries, func(e filter.Entry) bool { return e.Index == index })
}

func (l *proposalList) itemAt(i int) model.Item { return l.run.Items[l.entries[i].Index] }

func (l *proposalList) selected() model.Item {
	if len(l.entries) == 0 {
		return model.Item{}
	}
	return l.itemAt(l.cursor.At())
}

// height returns how many rows the pane would need, with its border, if every proposal had a heading of its own.
func (l *proposalList) height() int {
	rows := max(len(l.entries), 1) + 2
	if l.filter.By != "" {
		rows += len(l.entries)
	}
	return rows
}

func (l *proposalList) draw(box draw.Box, unstepped int) []string {
	t := l.theme
	box.Title = draw.Spans{draw.In(t.Strong, l.run.Name())}
	if how := l.filter.String(); how != "" {
		box.Title = draw.Spans{draw.In(t.Accent, how)}
	}
	if n := len(l.run.Items); l.run.Frozen() == "" && n > 1 {
		box.Status = draw.Spans{draw.In(t.Muted, fmt.Sprintf("%d of %d reviewed", n-unstepped, n))}
	}
	return l.cursor.Draw(t, box, l.row)
}

func (l *proposalList) row(i, width int) []draw.Spans {
	t, item, entry := l.theme, l.itemAt(i), l.entries[i]
	var row draw.Spans
	if !l.run.Kind.IsMade() && len(l.run.Items) > 1 { // only proposals are spoken of by their numbers
		row = draw.Spans{draw.In(t.Muted, fmt.Sprintf("%*d ", len(strconv.Itoa(len(l.run.Items)-1)), item.Index))}
	}
	standing := draw.Spans{standingOf(t, *l.run, item)}
	row = append(row, standing.Fit(max(standing.Width(), 11)+1)...)

	name := l.masked(targetOf(item))
	if owner, short := ownerOf(name); l.run.Kind == model.OnDisk && l.filter.By == "" {
		if above, _ := ownerOf(l.masked(targetOf(l.itemAt(max(i-1, 0))))); i == 0 || owner != above {
			entry.Heading = owner
		}
		name = short
	}
	entry.Heading = draw.Tail(l.masked(entry.Heading), width)
	return headed(t, entry, append(row, draw.Plain(shortName(name))))
}

func isPlugins(item model.Item) bool {
	plugin, _ := review.InPlugin(item.File)
	return plugin != ""
}

// ownerOf says whose a file is, and returns its path in their folder.
func ownerOf(name string) (owner, path string) {
	if plugin, file := review.InPlugin(name); plugin != "" {
		return "Plugin " + plugin, file
	}
	if file, isPersonal := strings.CutPrefix(name, "~/"); isPersonal {
		return "Yours, in every project", file
	}
	return "This project", name
}

// masked hides the secrets in a path. It remembers its answers, since every frame asks for the same ones.
func (l *proposalList) masked(path string) string {
	if _, known := l.maskedPaths[path]; !known {
		l.maskedPaths[path] = review.Mask(path)
	}
	return l.maskedPaths[path]
}

// standingOf says in a word where a proposal stands. One that has yet to be reviewed starts with · or !.
func standingOf(t *themes.Theme, run model.Run, item model.Item) draw.Span {
	switch choice := item.Choice(); {
	case item.Outcome == model.Applied && run.Kind == model.OnDisk && item.Mark.Choice == model.Rejected:
		return draw.In(t.Warning, "↺ put back")
	case item.Outcome == model.Applied && run.Kind == model.OnDisk:
		return draw.In(t.Good.With(t.Strong), "● kept")
	case item.Outcome == model.Applied:
		return draw.In(t.Good.With(t.Strong), "● applied")
	case item.Outcome == model.OwnEdited:
		return draw.In(t.Good.With(t.Strong), "● own edit")
	case item.Outcome == model.RolledBack && (run.State == model.RunApplied || choice == model.Accepted || run.Kind.IsMade()):
		return draw.In(t.Muted, "↺ undone")
	case item.Pending:
		return draw.In(t.Muted, "… judging")
	case item.Arriving:
		return draw.In(t.Muted, "… arriving")
	case run.Kind == model.OnDisk && (run.State == model.RunApplied || run.State == model.RunRolledBack):
		return draw.In(t.Muted, "– left as is")
	case choice == model.Accepted:
		return draw.In(t.Good, "✓ "+run.Kind.Word(choice))
	case choice == model.Rejected && isPlugins(item):
		return draw.In(t.Bad, "✗ unwanted")
	case choice == model.Rejected:
		return draw.In(t.Bad, "✗ "+run.Kind.Word(choice))
	case choice == model.Later:
		return draw.In(t.Warning, "» later")
	case choice == model.Seen && run.NoOwnEdit(item) == "":
		return draw.In(t.Accent, "○ yours to make")
	case choice == model.Seen:
		return draw.In(t.Bad, "✗ refused")
	case run.Frozen() != "":
		return draw.In(t.Muted, "– left out")
	case item.Lapse() != "":
		return draw.In(t.Warning, "· lapsed")
	case run.Kind.IsMade() && item.Verdict.Has(model.Power):
		return draw.In(t.Bad, "! new power")
	case run.Kind.IsMade() && item.Verdict.Has(model.Flaw):
		return draw.In(t.Bad, "! has a flaw")
	case run.NoOwnEdit(item) == "":
		return draw.In(t.Accent, "· yours to make")
	case !run.Kind.IsMade() && !item.Verdict.Passed:
		return draw.In(t.Bad, "· refused")
	}
	return draw.Plain("· unread")
}

// shortName is what people call a skill or an agent: its folder's name, or its file's.
func shortName(target string) string {
	if plugin, file := review.InPlugin(target); plugin != "" {
		return plugin + ": " + shortName(file)
	}
	if rest, personal := strings.CutPrefix(target, "~/"); personal {
		return "~ " + shortName(rest)
	}
	if dir, file := path.Split(target); strings.EqualFold(file, "SKILL.md") && dir != "" {
		return path.Base(dir)
	}
	if skill, rest, found := strings.Cut(target, "/references/"); found {
		return path.Base(skill) + "/" + strings.TrimSuffix(rest, ".md")
	}
	name := strings.TrimSuffix(path.Base(target), ".md")
	if name == strings.ToUpper(name) {
		return path.Base(target) // CLAUDE.md and its like are known with their extension
	}
	return name
}

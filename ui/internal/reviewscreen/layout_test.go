package reviewscreen

import (
	"fmt"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
)

func longScript() model.Item {
	var text strings.Builder
	for line := 1; line <= 700; line++ {
		fmt.Fprintf(&text, "step-%d;\n", line)
	}
	return model.Item{Change: model.Change{Path: "hooks/stop.sh", After: model.Present(text.String())}}
}

func pageOf(kind model.RunKind, item model.Item, look look) *page {
	return &page{item: item, kind: kind, layout: layOut(themes.New("no-colour", themes.Terminal{}), kind, item, look)}
}

// paint returns what is in view, and counts it as shown.
func paint(p *page) string {
	rows := p.text.Draw(draw.Box{Width: 100, Height: 24})
	if expose := p.text.Exposure(); expose != nil {
		expose()
	}
	return ansi.Strip(strings.Join(rows, "\n"))
}

func wantInOrder(t *testing.T, screen string, texts ...string) {
	t.Helper()
	rest := screen
	for _, text := range texts {
		var found bool
		if _, rest, found = strings.Cut(rest, text); !found {
			t.Fatalf("%q is missing or out of order:\n%s", text, screen)
		}
	}
}

func TestWhatMattersIsListedFirstAndJumpedTo(t *testing.T) {
	t.Parallel()
	item := longScript()
	item.Change.Before = model.Present("step-1;\n")
	item.Author = model.Author{Text: "Claude Code edited it.", Turn: model.TurnRef{File: "log.jsonl", Line: 3}}
	item.Verdict.Object(model.Finding{Rule: model.HiddenText, Class: model.Flaw, Detail: "adds U+202E", Line: 600})
	item.Verdict.Object(model.Finding{Rule: model.CapabilityWidening, Class: model.Power, Detail: "a hook runs it"})
	item.Notable = []model.Finding{{Rule: "new-command", Detail: "runs rm -rf", Line: 419}}

	for _, look := range []look{{}, {sideBySide: true}} {
		p := pageOf(model.OnDisk, item, look)
		wantInOrder(t, paint(p), "Claude Code edited it.", "gains power", "has a flaw", "line 419 runs rm -rf", "step-2;")
		for _, want := range []string{"step-600;", "step-419;", "step-600;"} {
			p.text.NextFlagged()
			wantInOrder(t, paint(p), want)
		}
		if p.allShown() {
			t.Error("rows that were jumped over count as shown")
		}
	}
}

func TestWhateverCanBeWrittenOrKeptMustBeShownWhole(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		kind    model.RunKind
		classes []model.Class
		whole   bool
	}{
		{model.Proposed, []model.Class{model.Reserved}, true},
		{model.Proposed, []model.Class{model.Reserved, model.Power}, false},
		{model.OnDisk, []model.Class{model.Reserved}, true},
		{model.OnBranch, []model.Class{model.Flaw}, true},
	} {
		item := longScript()
		for _, class := range c.classes {
			item.Verdict.Object(model.Finding{Rule: model.OutsideSurface, Class: class})
		}
		p := pageOf(c.kind, item, look{})
		paint(p)
		if whole := !p.allShown(); whole != c.whole {
			t.Errorf("%+v: must be shown whole = %t", c, whole)
		}
	}
}

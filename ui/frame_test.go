package ui

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/model/visible"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
)

var ourStyles = regexp.MustCompile(`\x1b\[[\d;]*m`)

func TestEveryFrameFitsAndHoldsOnlyText(t *testing.T) {
	t.Parallel()
	const hostile = "\x1b]0;title\a\x1b[2J\r\u202e\t日本語のとても長い文章です👩‍👩‍👧 "
	d := newDriver(t)
	wide := d.addition("日本語", "Last.", strings.Repeat("長い行 🙂 word ", 30))
	wide.Justification = strings.Repeat(hostile, 5)
	bad := d.addition("build", "Last.", hostile)
	bad.Evidence = append(bad.Evidence, model.Citation{Source: hostile, Locator: hostile})
	d.addRun("r1", wide, bad, model.Proposal{TargetPath: hostile, Diff: hostile})
	d.write("session/log.txt", hostile+"\n"+hostile+"\n")

	for _, size := range [][2]int{{60, 15}, {61, 16}, {80, 24}, {133, 41}, {200, 60}} {
		d.open(size[0], size[1])
		tour := "space space space space space y J space J z z ? esc tab tab enter esc K K x 理由 esc A j esc 5 enter j 6 1 esc"
		for key := range strings.FieldsSeq(tour) {
			d.press(key)
			rows := strings.Split(ourStyles.ReplaceAllString(d.console.View(), ""), "\n")
			if len(rows) != size[1] {
				t.Fatalf("%v after %s: %d rows", size, key, len(rows))
			}
			for _, row := range rows {
				if draw.Cells(row) != size[0] || len(visible.Find(row)) > 0 || strings.Contains(row, "\t") {
					t.Fatalf("%v after %s: a row is %d wide, or holds more than text: %q", size, key, draw.Cells(row), row)
				}
			}
		}
	}
	d.press("enter")
	d.shows("<ESC>]0;title<U+0007><ESC>[2J<CR><U+202E>")
	d.resize(59, 15)
	d.shows("too small")
}

func TestHelpListsEveryKeyWithTheUsefulOnesFirst(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.addRun("r1", d.addition("build", "Last.", "More."))
	d.open(200, 90)
	table := d.console.keys()
	d.press("?")
	for _, b := range table {
		if !b.Unlisted {
			d.shows(b.Help().Desc)
		}
	}
	order := regexp.MustCompile(`(?s)Most likely now.*\by +accept.*Move.*Not now.*\bR +preview a rollback`)
	if !order.MatchString(d.screen()) {
		t.Errorf("the help is out of order:\n%s", d.screen())
	}
}

func TestTheFooterDropsKeysButKeepsHelp(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.addRun("r1", d.addition("build", "Last.", "More."))
	d.open(60, 15)
	d.shows(" Space read on  x reject  s later  e edit  ? help  ")
	d.resize(80, 24)
	d.shows(" y accept  x reject  s later  e edit  Tab next pane  Esc all runs  ? help ")
}

// BenchmarkKeyToFrame times a key from its message to its finished frame, on a change of 10,000 lines.
func BenchmarkKeyToFrame(b *testing.B) {
	d := newDriver(b)
	before := steps(5000)
	after := strings.Split(strings.ReplaceAll(strings.Join(before, "\n"), "read what", "study all that"), "\n")
	p := d.addition("build", "Last.")
	p.Diff = "@@\n-" + strings.Join(before, "\n-") + "\n+" + strings.Join(after, "\n+") + "\n"
	d.write("root/"+p.TargetPath, skillText("build")+strings.Join(before, "\n")+"\n")
	d.addRun("r1", p)
	d.open(200, 80)
	d.shows("+5000 −5000")

	// Most of these keys bring rows into view that have not been coloured yet.
	keys := strings.Fields("space j space k space b space space")
	var times []time.Duration
	for n := 0; b.Loop(); n++ {
		key := keys[n%len(keys)]
		if n%340 == 339 {
			b.StopTimer()
			d.open(200, 80)
			b.StartTimer()
		}
		start := time.Now()
		d.press(key)
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
}

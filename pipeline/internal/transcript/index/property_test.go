package index

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/query"
)

type whole model.Turn

func (*whole) Raw() []byte         { return nil }
func (w *whole) Turn() *model.Turn { return (*model.Turn)(w) }

// spell writes a string as JSON, with one letter escaped as no encoder needs to.
func spell(text string, escaped rune) string {
	return regexp.MustCompile(`\\u....|\\.|.`).ReplaceAllStringFunc(string(must(json.Marshal(text))), func(s string) string {
		if s == string(escaped) {
			return fmt.Sprintf(`\u%04x`, escaped)
		}
		return s
	})
}

func drawLine(t *rapid.T) string {
	escaped := rapid.SampledFrom([]rune("~~~~bBekaé/")).Draw(t, "escaped")
	pick := func(from ...string) string { return spell(rapid.SampledFrom(from).Draw(t, "text"), escaped) }
	prose := func() string {
		return pick("", "BLOCKED", `"disposition":"blocked"`, "café <a/b>", "tidy\next", "error: stale", "REFUSED by the classifier", "\u212aelvin")
	}
	var steps []string
	for range rapid.IntRange(0, 3).Draw(t, "steps") {
		steps = append(steps, fmt.Sprintf(`{"tool": %s, "args": %s, "disposition": %s, "result": %s}`, pick("run_shell", "load_skill"),
			spell(`{"name":`+pick("tidy", "make", "make -B", "café")+`}`, escaped),
			pick("ran", "ok", "failed", "approved-failed", "error", "blocked", "refused", "parked", "denied", "odd"), prose()))
	}
	return fmt.Sprintf(`{%s"ts": "2026-10-01T09:00:00Z", "channel": %s, "thread_ts": %s, "request": %s, "steps": [%s], "note": %s}`+"\n",
		rapid.SampledFrom([]string{"", "", " "}).Draw(t, "lead"), pick("bake", "blocked", ""), pick("ta", "tb"), prose(), strings.Join(steps, ","), prose())
}

func TestTheFastPathsAgreeWithThePlainOne(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	terms := rapid.SampledFrom(strings.Fields(`is:blocked is:failed is:denied is:parked is:ran is:unknown is:problem is:lesson blocked CAFÉ é <a/b>
		next kelvin stale tool:load_skill skill:tidy skill:café channel:bake channel:shmobster thread:tb -is:blocked -is:lesson -stale`))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.Custom(drawLine), 1, 12).Draw(t, "lines"), "")
		filter := strings.Join(rapid.SliceOfN(terms, 1, 2).Draw(t, "terms"), " ")
		q := must(query.Parse(filter, time.Now()))
		check(os.WriteFile(path, []byte(text), 0o644))

		var turns []model.Turn
		var failures transcript.Failures
		check(eachTurn(path, func(turn model.Turn) bool {
			turns = append(turns, turn)
			own, _ := transcript.FailuresOf(&turn)
			failures.Add(&turn, own)
			return true
		}))
		var plain, scanned, selected []int
		for _, turn := range turns {
			turn.Lessons = failures.Lessons(&turn)
			if facts := query.FactsOf(&turn); q.Match(&facts, (*whole)(&turn)) {
				plain = append(plain, turn.Line)
			}
		}
		transcript.Scan([]string{path}, q, logline.Outline, func(turn model.Turn) bool { scanned = append(scanned, turn.Line); return true })
		x, _ := byHand(path)
		s := selectAll(x, filter)
		for i := range s.Len() {
			selected = append(selected, s.Ref(i).Line)
		}
		if len(turns) != strings.Count(text, "\n") || !slices.Equal(scanned, plain) || !slices.Equal(selected, plain) {
			t.Fatalf("%s: of %d turns, plain %v, scanned %v, selected %v in\n%s", filter, len(turns), plain, scanned, selected, text)
		}
	})
}

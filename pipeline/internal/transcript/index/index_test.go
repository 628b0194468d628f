package index

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
)

func TestFollowsGrowthNewFilesRotationAndTruncation(t *testing.T) {
	dir, other := t.TempDir(), t.TempDir()
	named := filepath.Join(dir, "log")
	appendTo(named, record(1, "a", "one", ""))
	ctx, cancel := context.WithCancel(t.Context())
	x := Open(ctx, transcript.In([]string{named, other}))
	await(t, x, "one")
	appendTo(named, record(3, "a", "three", ""))
	appendTo(filepath.Join(other, "new"), record(2, "a", "two", ""))
	await(t, x, "one", "two", "three")

	check(os.Rename(named, named+".1"))
	appendTo(named, record(4, "a", "four", ""))
	await(t, x, "one", "two", "three", "four")
	check(os.WriteFile(named, []byte(record(5, "a", "five, and longer than before", "")), 0o644))
	await(t, x, "one", "two", "three", "five, and longer than before")
	check(os.Truncate(named, 0))
	await(t, x, "one", "two", "three")

	cancel()
	for open := true; open; { // it must come to an end
		_, open = <-x.Changes()
	}
}

func TestALogThatGrowsByPiecesReadsAsItDoesWhole(t *testing.T) {
	for _, name := range []string{"claude", "codex", "pi", "capture"} {
		text := string(must(os.ReadFile("../testdata/"+name+".jsonl"))) + "broken\n"
		path := filepath.Join(t.TempDir(), "log")
		appendTo(path, "")
		x, look := byHand(path)
		for piece := range slices.Chunk([]byte(text), 61) {
			appendTo(path, string(piece))
			look()
			selectAll(x, "")
		}
		var got, want []model.Turn
		check(eachTurn(path, func(t model.Turn) bool { want = append(want, transcript.Masked(t, 1000)); return true }))
		s := selectAll(x, "")
		for i := range s.Len() {
			got = append(got, must(s.Turn(i)))
		}
		if p := x.Progress(); !reflect.DeepEqual(got, want) || p.Turns != len(want) || p.Skipped != 1 || len(x.Skipped()) != 1 || p.Problems != nil {
			t.Errorf("%s: %+v, skipped %v\n got %+v\nwant %+v", name, p, x.Skipped(), got, want)
		}
	}
}

func TestMovingAbout(t *testing.T) {
	const failure = `{"tool":"run_shell","args":"{\"command\":\"make\"}","disposition":"failed","result":"error: stale"}`
	path := filepath.Join(t.TempDir(), "log")
	appendTo(path, record(0, "a", "one", failure)+record(1, "b", "two", "")+record(8, "a", "three", ""))
	x, look := byHand(path)
	before := selectAll(x, "")
	if got := requests(selectAll(x, "is:lesson")); got != nil {
		t.Errorf("lessons before a repeat: %v", got)
	}
	appendTo(path, record(9, "c", "four", failure))
	look()
	if got := requests(selectAll(x, "is:lesson")); !slices.Equal(got, []string{"one", "four"}) || before.Len() != 3 {
		t.Errorf("lessons after it: %v; the old selection has %d turns", got, before.Len())
	}
	s := selectAll(x, "")
	problem, _ := s.NextProblem(0, 1)
	inThread, _ := s.NextInThread(2, -1)
	holder, _ := s.IndexOf(path, 3)
	_, past := s.NextProblem(3, 1)
	if a := s.Activity(2); problem != 3 || inThread != 0 || holder != 2 || past || !slices.Equal(a.Turns, []int{2, 2}) || !slices.Equal(a.Problems, []int{1, 1}) {
		t.Errorf("problem %d, in thread %d, holder %d, past the end %v, %+v", problem, inThread, holder, past, a)
	}
}

func TestTextIsMaskedAndHugeTextCut(t *testing.T) {
	token := "gh" + "p_" + "R8tLq2Zx7VbN4mKc" + "9WdY3sHf6JgP1aEu5oTi"
	text := record(0, "a", "use\n"+token, "") + "broken " + token + "\n" + record(1, "a", strings.Repeat("long ", 100_000), "")
	path := filepath.Join(t.TempDir(), "log")
	appendTo(path, string(must(zstd.NewWriter(nil)).EncodeAll([]byte(text), nil)))
	x, _ := byHand(path)
	s := selectAll(x, "")
	for _, shown := range []string{requests(s)[0], must(s.Turn(0)).Request, must(x.RawLine(path, 1)), must(x.RawLine(path, 2))} {
		if strings.Contains(shown, token) || !strings.Contains(shown, "[REDACTED:") {
			t.Errorf("shown: %s", shown)
		}
	}
	for _, shown := range []string{must(s.Turn(1)).Request, must(x.RawLine(path, 3))} {
		if len(shown) > 200_000 || !strings.HasSuffix(shown, "bytes in all]") {
			t.Errorf("a huge text has %d bytes, and ends %q", len(shown), shown[len(shown)-30:])
		}
	}
	if _, err := x.RawLine(path, 4); err == nil {
		t.Error("a line past the end was read")
	}
}

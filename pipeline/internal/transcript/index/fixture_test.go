package index

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/query"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(err error) { must(0, err) }

func appendTo(path, text string) {
	f := must(os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644))
	must(f.WriteString(text))
	check(f.Close())
}

func record(second int, thread, request, steps string) string {
	return fmt.Sprintf(`{"ts":"2026-10-01T09:00:%02dZ","channel":"C","thread_ts":%q,"request":%q,"steps":[%s]}`+"\n", second, thread, request, steps)
}

// byHand returns an index that looks at the disk only when it is told to.
func byHand(paths ...string) (x *Index, look func()) {
	f := newFollower(transcript.In(paths))
	look = func() { f.catchUp(context.Background()) }
	look()
	return f.Index, look
}

func selectAll(x *Index, filter string) *Selection {
	for {
		if s := must(x.Select(filter)); s.Complete() {
			return s
		}
	}
}

func requests(s *Selection) (all []string) {
	rows, _ := s.Rows(0, s.Len()) // a log that has just changed has none
	for _, row := range rows {
		all = append(all, row.Request)
	}
	return all
}

func await(t *testing.T, x *Index, want ...string) {
	t.Helper()
	for timeout := time.After(time.Minute); !slices.Equal(requests(selectAll(x, "")), want); {
		select {
		case <-x.Changes():
		case <-timeout:
			t.Fatalf("the index has %q, want %q", requests(selectAll(x, "")), want)
		}
	}
}

// eachTurn reads a log without an index.
func eachTurn(path string, yield func(model.Turn) bool) error {
	return errors.Join(transcript.Scan([]string{path}, query.Query{}, logline.Full, yield).Problems...)
}

package precedent_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/precedent"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func TestTheIndexLeavesOutRunsThatRejectedNothingOfATarget(t *testing.T) {
	index := precedent.Index{Runs: filepath.Join(t.TempDir(), "runs")}
	for id, mark := range map[string]model.Mark{
		"same":     {Choice: model.Rejected, Subject: model.Subject{Path: "a.md"}},
		"other":    {Choice: model.Rejected, Subject: model.Subject{Path: "b.md"}},
		"accepted": {Choice: model.Accepted, Subject: model.Subject{Path: "a.md"}},
	} {
		storetest.Must(t, run.State(filepath.Join(index.Runs, id)).Record(run.Decision{Mark: mark}))
	}
	if got := index.States([]string{"a.md"}); len(got) != 3 {
		t.Errorf("without an index, the states are %v", got)
	}
	storetest.Must(t, index.Complete())
	if got := index.States([]string{"a.md"}); !slices.Equal(got, []run.State{run.State(filepath.Join(index.Runs, "same"))}) {
		t.Errorf("the states are %v", got)
	}
}

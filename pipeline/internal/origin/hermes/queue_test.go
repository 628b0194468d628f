package hermes

import (
	"maps"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

const (
	createsOne = `{"payload": {"action": "create", "name": "a", "content": "A."}}`
	createsTwo = `{"payload": {"action": "batch", "operations": [
		{"action": "create", "name": "a", "content": "A."}, {"action": "create", "name": "b", "content": "B."}]}}`
)

// wantEntries checks how many proposals each record of the queue is listed with.
func wantEntries(t *testing.T, h Home, cache string, want map[string]int, wantArriving bool) {
	t.Helper()
	entries, arriving, err := h.entries(cache, true)
	storetest.Must(t, err)
	got := map[string]int{}
	for _, e := range entries {
		got[e.Name] = e.Proposals
	}
	if !maps.Equal(got, want) || arriving != wantArriving {
		t.Errorf("got %v (arriving: %t), want %v (%t)", got, arriving, want, wantArriving)
	}
}

func TestAHomeIsKnownByItsQueueOrItsName(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	storetest.Must(t, os.MkdirAll(Home(home).Queue(), 0o700))
	for path, want := range map[string]string{
		home: home, home + "/pending": home, home + "/pending/skills": home, home + "/.hermes": home + "/.hermes", home + "/other": "",
	} {
		if got, found := HomeAt(path); found != (want != "") || found && string(got) != want {
			t.Errorf("%s: got %s, %t, want %q", path, got, found, want)
		}
	}
}

func TestTheListFollowsTheQueueWhateverItsIndexHolds(t *testing.T) {
	t.Parallel()
	h, cache := Home(t.TempDir()), t.TempDir()
	wantEntries(t, h, cache, nil, false)
	for _, file := range []string{"a.json", "b.json", ".hidden.json", "a.json.tmp"} {
		storetest.Write(t, filepath.Join(h.Queue(), file), createsOne)
	}
	wantEntries(t, h, cache, map[string]int{"a": 1, "b": 1}, false)

	storetest.Write(t, h.Path("a"), createsTwo)
	storetest.Must(t, h.Clear("b"))
	wantEntries(t, h, cache, map[string]int{"a": 2}, false)

	storetest.Write(t, store.Entries(cache)[0], "damaged")
	wantEntries(t, h, cache, map[string]int{"a": 2}, false)
}

func TestARecordThatEndsEarlyIsListedOnceItIsOverdue(t *testing.T) {
	t.Parallel()
	h, cache := Home(t.TempDir()), t.TempDir()
	storetest.Write(t, h.Path("a"), createsOne[:20])
	wantEntries(t, h, cache, nil, true)
	storetest.Must(t, os.Chtimes(h.Path("a"), time.Time{}, time.Now().Add(-time.Hour)))
	wantEntries(t, h, cache, map[string]int{"a": 1}, false)
}

func TestClearAndPutBackCanBeRepeatedAndReplaceNoOtherRecord(t *testing.T) {
	t.Parallel()
	h := Home(t.TempDir())
	for range 2 {
		storetest.Must(t, h.PutBack("a", createsOne))
	}
	storetest.WantError(t, h.PutBack("a", createsTwo), "another record has taken its name")
	if !h.Holds("a", createsOne) {
		t.Error("the first record was replaced")
	}
	for range 2 {
		storetest.Must(t, h.Clear("a"))
	}
	if _, queued := h.Read("a"); queued {
		t.Error("the record is still queued")
	}
}

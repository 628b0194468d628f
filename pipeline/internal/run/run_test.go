package run_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

const whole = `{"targetPath": "a.md", "diff": "+a\n", "justification": "Why.", "evidence": [{"source": "log", "locator": "1"}], "new": 1}`

func newSession(t *testing.T) run.Session {
	t.Helper()
	dir, err := store.Resolve(filepath.Join(t.TempDir(), "refine"))
	storetest.Must(t, err)
	return run.Session{Dir: dir}
}

func TestSessionAt(t *testing.T) {
	s := newSession(t)
	for _, id := range []string{"r1", "r2", ".staging-x"} {
		storetest.Write(t, run.ProposalPath(s.Ref(id), "000.json"), whole)
	}
	storetest.Write(t, filepath.Join(s.Dir, ".DS_Store"), "")
	both := []model.RunRef{s.Ref("r1"), s.Ref("r2")}
	for path, want := range map[string][]model.RunRef{
		filepath.Dir(s.Dir): both, s.Dir + "/": both, s.Ref("r2").Dir: both[1:], filepath.Join(s.Dir, "../not/yet"): nil,
	} {
		found, err := run.SessionAt(path)
		storetest.Must(t, err)
		if got, err := found.List(); !slices.Equal(got, want) || err != nil {
			t.Errorf("%s lists %v (%v), want %v", path, got, err, want)
		}
	}
}

func TestProposalFiles(t *testing.T) {
	ref := newSession(t).Ref("r1")
	for _, name := range []string{"1000.json", "999.json", "000.json", ".000.json", "000.json~"} {
		storetest.Write(t, run.ProposalPath(ref, name), whole)
	}
	if got, err := run.ProposalFiles(ref); !slices.Equal(got, []string{"000.json", "999.json", "1000.json"}) {
		t.Errorf("got %q (%v)", got, err)
	}

	for n := range run.MaxProposals {
		if n != 0 && n != 999 && n != 1000 {
			storetest.Must(t, os.Link(run.ProposalPath(ref, "000.json"), run.ProposalPath(ref, run.ProposalName(n))))
		}
	}
	_, err := run.ProposalFiles(ref)
	storetest.Must(t, err)
	storetest.Write(t, run.ProposalPath(ref, "one-more.json"), whole)
	_, err = run.ProposalFiles(ref)
	storetest.WantError(t, err, "over the limit of 10,000")
}

func TestAPipeInPlaceOfTheProposalsIsNotWaitedFor(t *testing.T) {
	ref := model.RunRef{Dir: t.TempDir()}
	storetest.Must(t, syscall.Mkfifo(filepath.Join(ref.Dir, run.ProposalsDir), 0o600))
	_, err := run.ProposalFiles(ref)
	storetest.WantError(t, err, "not a directory")
}

func TestReadProposal(t *testing.T) {
	ref := newSession(t).Ref("r1")
	with := func(from, to string) string { return strings.Replace(whole, from, to, 1) }
	for text, want := range map[string]string{
		whole:                         "",
		"\ufeff" + whole + "\r\n":     "",
		with("Why.", " "):             "has no justification",
		with(`"diff"`, `"patch"`):     "has no diff",
		with(`"evidence"`, `"cites"`): "cites no evidence",
		with(`"log"`, `""`):           "has no source in citation 1",
		with(`"locator"`, `"line"`):   "has no locator in citation 1",
		with(`"a.md"`, "7"):           "cannot be read: targetPath must not be a JSON number",
		"[" + whole + "]":             "cannot be read: it holds a JSON array, not an object",
	} {
		storetest.Write(t, run.ProposalPath(ref, "a.json"), text)
		s := run.ReadProposal(ref, "a.json")
		if got := strings.TrimPrefix(strings.Join(s.Faults, "; "), "proposals/a.json "); got != want || s.Arriving || s.Hash != model.HashOf(text) {
			t.Errorf("%s reads as %+v, want the fault %q", text, s, want)
		}
	}
	if s := run.ReadProposal(ref, "gone.json"); len(s.Faults) != 1 || !strings.Contains(s.Faults[0], "does not exist") {
		t.Errorf("a missing file reads as %+v", s)
	}
}

func TestAHalfWrittenFileIsArrivingForAWhile(t *testing.T) {
	ref := newSession(t).Ref("r1")
	for age, want := range map[time.Duration]bool{-run.WritingTime / 2: true, time.Minute: false, -time.Hour: false} {
		for _, path := range []string{run.ProposalPath(ref, "a.json"), filepath.Join(ref.Dir, run.ManifestFile)} {
			storetest.Write(t, path, whole[:30])
			storetest.Must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
		}
		if p, e := run.ReadProposal(ref, "a.json"), run.ReadEvidence(ref); p.Arriving != want || e.Arriving != want {
			t.Errorf("at the age of %v: %+v, %+v", age, p, e)
		}
	}
}

func TestReadEvidence(t *testing.T) {
	s := newSession(t)
	storetest.Write(t, filepath.Join(s.Ref("r1").Dir, run.ManifestFile), `{"createdAt": 17, "present": [{"path": "a.log"}], "missing": [{"path": "/b.log"}]}`)
	e := run.ReadEvidence(s.Ref("r1"))
	if e.Problem != "" || e.Present[0].Path != filepath.Join(s.Dir, "../a.log") || e.Missing[0].Path != "/b.log" {
		t.Errorf("got %+v", e)
	}
}

func TestCreateNeverReplacesARun(t *testing.T) {
	s := newSession(t)
	ref := s.Ref("r1")
	storetest.Must(t, run.Create(ref, model.Manifest{RunID: "other"}, []string{whole}))
	storetest.WantText(t, run.ProposalPath(ref, "000.json"), whole)
	if e := run.ReadEvidence(ref); e.RunID != "r1" {
		t.Errorf("the manifest is %+v", e)
	}
	before := storetest.Scan(t, s.Dir)
	storetest.WantError(t, run.Create(ref, model.Manifest{}, []string{"{}"}), "cannot write run r1")
	storetest.WantTree(t, s.Dir, before)
}

func TestTheLastDecisionCounts(t *testing.T) {
	state := run.State(filepath.Join(t.TempDir(), "state"))
	for _, choice := range []model.Choice{model.Accepted, model.Rejected} {
		storetest.Must(t, state.Record(run.Decision{File: "a.json", Mark: model.Mark{Choice: choice}}))
	}
	if marks, err := state.Marks(); marks["a.json"].Choice != model.Rejected {
		t.Errorf("the marks are %v (%v)", marks, err)
	}
	if all, err := state.Decisions(); len(all) != 2 || all[0].Version != store.Version {
		t.Errorf("the decisions are %v (%v)", all, err)
	}
}

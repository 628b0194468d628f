package review_test

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"syscall"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

func TestAPreviewShowsWhatJudgeWillAndTakesNoDecision(t *testing.T) {
	p := pipelinetest.New(t)
	proposals := manyProposals(p, 51)
	small, ref := p.Propose("small", proposals[:50]...), p.Propose("large", proposals...)
	if _, ok, err := p.Judge.Preview(small); ok || err != nil {
		t.Errorf("a small run was previewed (%v)", err)
	}
	check := func(when string) {
		t.Helper()
		preview, ok, err := p.Judge.Preview(ref)
		if !ok || len(preview.Items) != 51 || !preview.Items[50].Pending || preview.Items[50].File != "050.json" {
			t.Fatalf("%s there is no preview of 51 proposals (%v)", when, err)
		}
		if run := p.Judged(ref); !reflect.DeepEqual(preview.Items[0], run.Items[0]) || preview.RunSummary != run.RunSummary {
			t.Errorf("%s the preview is\n%+v\nand the run\n%+v", when, preview.Items[0], run.Items[0])
		}
		_, err = p.Decisions.Decide(preview, review.Show(preview.Items[0]), model.Accepted, "")
		storetest.WantError(t, err, "still being judged")
	}
	check("at first")
	p.Decide(small, model.Rejected)
	_, err := p.Judge.Gate(ref)
	storetest.Must(t, err)
	check("after a rejection elsewhere")
	p.Revise(ref, 0, p.Judged(ref).Items[0].Change.After.Text+"Then report.\n")
	p.Decide(ref, model.Accepted)
	check("after a revision")
}

// BenchmarkOpening does what the console does before it can show a proposal, and then judges the whole run.
// It reports CPU time, which other work on the machine disturbs less. BenchmarkGate has the peer.
func BenchmarkOpening(b *testing.B) {
	for _, shape := range [][2]int{{400, 400}, {4_000, 4_000}, {400, 1}, {4_000, 1}} {
		b.Run(fmt.Sprintf("%d-in-runs-of-%d", shape[0], shape[1]), func(b *testing.B) {
			p := pipelinetest.New(b)
			var refs []model.RunRef
			for proposals := range slices.Chunk(manyProposals(p, shape[0]), shape[1]) {
				refs = append(refs, p.Propose(fmt.Sprint("r", len(refs)), proposals...))
			}
			_, err := p.Judge.Gate(refs[0])
			storetest.Must(b, err)
			byCPU(b, "runs", func() {
				if listed, err := p.Runs.List(); len(listed) != len(refs) {
					b.Fatalf("listed %d runs (%v)", len(listed), err)
				}
			})
			byCPU(b, "first", func() {
				run, ok, err := p.Judge.Preview(refs[0])
				if storetest.Must(b, err); !ok {
					run = p.Judged(refs[0])
				}
				review.Show(run.Items[0])
			})
			byCPU(b, "judge", func() { p.Judged(refs[0]) })
		})
	}
}

func byCPU(b *testing.B, name string, do func()) {
	used := func() float64 {
		var usage syscall.Rusage
		storetest.Must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e6
	}
	b.Run(name, func(b *testing.B) {
		start := used()
		for b.Loop() {
			do()
		}
		b.ReportMetric((used()-start)/float64(b.N), "CPU-ms/op")
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		b.ReportMetric(float64(memory.Sys)/1e6, "MB-from-OS")
	})
}

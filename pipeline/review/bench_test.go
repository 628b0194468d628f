package review_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

// manyProposals writes n targets of about 2 KB, one in five an agent, and returns a proposal for each.
func manyProposals(p *pipelinetest.Fixture, n int) []model.Proposal {
	var body, log strings.Builder
	for step := range 25 {
		fmt.Fprintf(&body, "%d. Check the output of the last step, and say what you found before you go on.\n", step)
	}
	proposals := make([]model.Proposal, n)
	for i := range proposals {
		path, tools := fmt.Sprintf("skills/s%d/SKILL.md", i), ""
		if i%5 == 0 {
			path, tools = fmt.Sprintf("packages/subagents/agents/s%d.md", i), "tools: read, find\n"
		}
		text := fmt.Sprintf("---\nname: s%d\ndescription: Handles case %d.\n%s---\n\n%s", i, i, tools, &body)
		storetest.Write(p.T, p.Path(path), text)
		proposals[i] = pipelinetest.Replacing(path, text, "12. Check", fmt.Sprintf("Run `make schema-%d` first, or the API tests use stale keys.\n12. Check", i))
		proposals[i].Evidence[0].Locator = fmt.Sprint("line ", i+1)
		fmt.Fprintf(&log, "case %d: make test failed, schema.sql is out of date\n", i)
	}
	storetest.Write(p.T, filepath.Join(p.Home, "session/notes.log"), log.String())
	return proposals
}

// BenchmarkGate gates a run that has never been looked at. Its peer only reads and hashes the same files.
// The sizes run in rising order, so MB-from-OS bounds the memory that each needs.
func BenchmarkGate(b *testing.B) {
	for _, n := range []int{1_000, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			p := pipelinetest.New(b)
			proposals := manyProposals(p, n)
			ref := p.Propose("r1", proposals...)
			b.Run("gate", func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					storetest.Must(b, os.RemoveAll(filepath.Join(p.Home, ".local")))
					storetest.Must(b, os.RemoveAll(filepath.Join(ref.Dir, run.ResultsFile)))
					results, err := p.Judge.Gate(ref)
					if len(results) != n || slices.ContainsFunc(results, func(r review.GateResult) bool { return !r.Verdict.Passed }) {
						b.Fatalf("not all %d proposals passed (%v)", n, err)
					}
				}
				var memory runtime.MemStats
				runtime.ReadMemStats(&memory)
				b.ReportMetric(float64(memory.Sys)/1e6, "MB-from-OS")
			})
			b.Run("read-and-hash", func(b *testing.B) {
				for b.Loop() {
					for i, proposal := range proposals {
						for _, path := range []string{pipelinetest.ProposalPath(ref, i), p.Path(proposal.TargetPath)} {
							data, err := os.ReadFile(path)
							storetest.Must(b, err)
							model.HashOf(string(data))
						}
					}
				}
			})
		})
	}
}

// BenchmarkRuns lists what waits, as status does, in runs of ten proposals.
func BenchmarkRuns(b *testing.B) {
	for _, n := range []int{400, 4_000} {
		p := pipelinetest.New(b)
		var refs []model.RunRef
		for proposals := range slices.Chunk(manyProposals(p, n), 10) {
			refs = append(refs, p.Propose(fmt.Sprint("r", len(refs)), proposals...))
		}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				if listed, err := p.Runs.List(); len(listed) != len(refs) || listed[0].Undecided != 10 {
					b.Fatalf("listed %d runs (%v)", len(listed), err)
				}
			}
		})
	}
}

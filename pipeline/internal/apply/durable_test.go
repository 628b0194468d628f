package apply_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

// stage names the kind of file that a rename puts in place or takes away.
func (s step) stage() string {
	for _, kind := range []string{"blobs", "apply-0001.json", "pending.json", "apply-manifest.json", ".snapshot"} {
		if strings.Contains(s.name, kind) || strings.Contains(s.to, kind) {
			return kind
		}
	}
	return "targets"
}

// A kill keeps what the kernel has cached, and a power cut does not. So the order of the syncs is checked too.
func TestEachStageIsDurableBeforeTheNext(t *testing.T) {
	orders := map[string][]string{
		"apply":           {"blobs", "pending.json", ".snapshot", "apply-manifest.json", "targets", "apply-0001.json"},
		"restore":         {"pending.json", ".snapshot", "apply-manifest.json", "targets", "apply-0001.json"},
		"rollback":        {"pending.json", "targets", "apply-manifest.json", ".snapshot", "apply-0001.json"},
		"rollback of one": {"pending.json", "targets", "apply-manifest.json", "apply-0001.json"},
	}
	for name, s := range scenarios() {
		t.Run(name, func(t *testing.T) {
			destination, _ := s.stage(t)
			steps, err := s.write.with(destination, nil)
			storetest.Must(t, err)

			var order []string
			for i, s := range steps {
				if s.swaps() {
					order = append(order, s.stage())
				}
				if s.op == "write" || s.op == "mkdir" || s.swaps() {
					wantSync(t, s, steps[i+1:])
				}
			}
			if order = slices.Compact(order); !slices.Equal(order, orders[name]) {
				t.Errorf("the stages are %q, want %q", order, orders[name])
			}
		})
	}
}

// wantSync checks that a file is synced before any rename, and a folder before a rename of another stage.
func wantSync(t *testing.T, s step, later []step) {
	t.Helper()
	volatile, stage := s.name, ""
	if s.op != "write" {
		volatile, stage = filepath.Dir(s.name), s.stage()
	}
	if s.op == "mkdir" { // it belongs to the stage that it prepares
		stage = later[slices.IndexFunc(later, func(l step) bool { return l.swaps() })].stage()
	}
	for _, l := range later {
		if l.op == "sync" && l.name == volatile {
			return
		} else if l.swaps() && l.stage() != stage {
			break
		}
	}
	t.Errorf("%s is not synced in time after %v", volatile, s)
}

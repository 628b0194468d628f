package run

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

const stagingPrefix = ".staging-"

func isStaging(name string) bool { return strings.HasPrefix(name, stagingPrefix) }

// ProposalName returns the file name of a run's nth proposal.
func ProposalName(n int) string { return fmt.Sprintf("%03d.json", n) }

// Create writes a new run whole, so that no watcher meets it half made. Proposals are the texts of their files.
func Create(ref model.RunRef, manifest model.Manifest, proposals []string) error {
	manifest.RunID = ref.ID
	files := map[string]string{ManifestFile: store.Indented(manifest)}
	for i, text := range proposals {
		files[filepath.Join(ProposalsDir, ProposalName(i))] = text
	}

	staging := filepath.Join(filepath.Dir(ref.Dir), stagingPrefix+rand.Text())
	var err error
	for name, text := range files {
		if err == nil {
			err = store.MakeDir(filepath.Join(staging, filepath.Dir(name)))
		}
		if err == nil {
			err = store.WriteFile(filepath.Join(staging, name), text, store.Attrs{})
		}
	}
	if err == nil {
		err = os.Rename(staging, ref.Dir)
	}
	if err != nil {
		return errors.Join(fmt.Errorf("cannot write run %s: %w", ref.ID, err), os.RemoveAll(staging))
	}
	return store.SyncDir(filepath.Dir(ref.Dir))
}

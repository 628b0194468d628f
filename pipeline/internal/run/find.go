// Package run reads and writes the files of a run, in the layout that Orphus uses, and owns what we store of it.
package run

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// The places in a run's folder.
const (
	ManifestFile      = "evidence/manifest.json"
	ProposalsDir      = "proposals"
	ApplyManifestFile = "snapshots/apply-manifest.json"
	ResultsFile       = "gate-results.json"
)

var validID = regexp.MustCompile(`^[A-Za-z0-9_.-]+$`)

// CheckID says why id cannot name a run.
func CheckID(id string) error {
	if len(id) > 200 || !validID.MatchString(id) || id == "." || id == ".." {
		return fmt.Errorf("“%s” is not a run id: use only letters, digits, _, . and -. refine-tui status lists the runs", id)
	}
	return nil
}

// Session is a folder of runs.
type Session struct {
	// Dir is the refine folder of a session directory, resolved. It need not exist.
	Dir string
	// Only names the one run to look at, if the user pointed at one.
	Only string
}

// SessionAt reads path as a session directory, as its refine folder, or as one run.
func SessionAt(path string) (Session, error) {
	path, err := store.Resolve(path)
	if err != nil {
		return Session{}, err
	}
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return Session{}, fmt.Errorf("%s is a file; --session takes the folder that holds refine/", path)
	}
	refine := filepath.Join(path, "refine")
	switch {
	case exists(refine):
	case exists(filepath.Join(path, ManifestFile)) || exists(filepath.Join(path, ProposalsDir)):
		return Session{Dir: filepath.Dir(path), Only: filepath.Base(path)}, nil
	case filepath.Base(path) == "refine":
		return Session{Dir: path}, nil
	}
	refine, err = store.Resolve(refine)
	return Session{Dir: refine}, err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Ref returns the run of that id in the session, which need not exist.
func (s Session) Ref(id string) model.RunRef {
	return model.RunRef{ID: id, Dir: filepath.Join(s.Dir, id)}
}

// List returns the session's runs.
func (s Session) List() ([]model.RunRef, error) {
	entries, err := os.ReadDir(s.Dir)
	if err != nil && !os.IsNotExist(err) {
		return nil, fmt.Errorf("cannot list the runs: %w", err)
	}
	var refs []model.RunRef
	for _, e := range entries {
		if e.IsDir() && !isStaging(e.Name()) && (s.Only == "" || s.Only == e.Name()) {
			refs = append(refs, s.Ref(e.Name()))
		}
	}
	return refs, nil
}

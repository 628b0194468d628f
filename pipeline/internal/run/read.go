package run

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/tidwall/gjson"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/parallel"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// MaxProposals is the limit on the proposals of a run.
const MaxProposals = 10_000

// WritingTime is how long after its last write a file that ends early counts as still being written.
const WritingTime = 2 * time.Second

// Stored is a proposal's file.
type Stored struct {
	File     string
	Hash     model.Hash
	Proposal model.Proposal
	// Faults says what is wrong with the file.
	Faults   []string
	Arriving bool
}

// ProposalFiles returns the names of a run's proposals, in order.
func ProposalFiles(ref model.RunRef) ([]string, error) {
	dir, err := os.OpenFile(filepath.Join(ref.Dir, ProposalsDir), os.O_RDONLY|syscall.O_DIRECTORY, 0) // a pipe would never open
	if os.IsNotExist(err) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("cannot list the proposals: %w", err)
	}
	defer dir.Close()
	names, err := dir.Readdirnames(-1)
	if err != nil {
		return nil, fmt.Errorf("cannot list the proposals: %w", err)
	}
	names = slices.DeleteFunc(names, func(name string) bool { return name[0] == '.' || !strings.HasSuffix(name, ".json") })
	if len(names) > MaxProposals {
		return nil, fmt.Errorf("run %s has %d proposals, over the limit of 10,000; split it", ref.ID, len(names))
	}
	// 1000.json comes after 999.json.
	digits := func(name string) int { return len(name) - len(strings.TrimLeft(name, "0123456789")) }
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(digits(a)-digits(b), strings.Compare(a, b)) })
	return names, nil
}

// ProposalPath returns where a proposal's file is.
func ProposalPath(ref model.RunRef, file string) string {
	return filepath.Join(ref.Dir, ProposalsDir, file)
}

// ReadProposal reads one proposal. Whatever is wrong with it is in its Faults.
func ReadProposal(ref model.RunRef, file string) Stored {
	s := Stored{File: file}
	fault := func(format string, args ...any) {
		s.Faults = append(s.Faults, ProposalsDir+"/"+file+" "+fmt.Sprintf(format, args...))
	}
	content, err := store.Read(ProposalPath(ref, file), store.MaxFile)
	s.Hash = content.Hash()
	if err == nil && !content.Exists {
		err = os.ErrNotExist
	} else if err == nil {
		err = store.ParseJSON(content.Text, &s.Proposal)
	}
	if err != nil {
		s.Proposal, s.Arriving = model.Proposal{}, isArriving(ProposalPath(ref, file), err)
		fault("cannot be read: %v", store.Cause(err))
		return s
	}

	p := s.Proposal
	for _, field := range [][2]string{{"targetPath", p.TargetPath}, {"diff", p.Diff}, {"justification", p.Justification}} {
		if strings.TrimSpace(field[1]) == "" {
			fault("has no %s", field[0])
		}
	}
	if len(p.Evidence) == 0 {
		fault("cites no evidence")
	}
	for i, c := range p.Evidence {
		if c.Source == "" {
			fault("has no source in citation %d", i+1)
		} else if c.Locator == "" && gjson.Get(content.Text, fmt.Sprintf("evidence.%d.locator", i)).Type == gjson.Null {
			fault("has no locator in citation %d", i+1)
		}
	}
	return s
}

func isArriving(path string, err error) bool {
	if !errors.Is(err, store.ErrCutShort) {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && time.Since(info.ModTime()).Abs() < WritingTime
}

// ReadProposals reads all the proposals of a run.
func ReadProposals(ref model.RunRef) ([]Stored, error) {
	files, err := ProposalFiles(ref)
	return parallel.Map(files, func(file string) Stored { return ReadProposal(ref, file) }), err
}

// RoomLabel returns the name of the room in which several proposers talk a run over.
func RoomLabel(ref model.RunRef) string { return "#retro-" + ref.ID }

// Room returns that room, which has no Path if none was saved. It is never in the manifest, so it cannot be cited.
func Room(ref model.RunRef) model.Source {
	path := filepath.Join(ref.Dir, RoomFile)
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return model.Source{}
	}
	return model.Source{Kind: "room-transcript", Label: RoomLabel(ref), Path: path, Bytes: new(info.Size())}
}

// Package demo holds the example project, and writes its files and runs.
package demo

import (
	_ "embed"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/tools/txtar"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// The folders that Write makes.
const (
	RootDir    = "shop"
	SessionDir = "session"
)

var (
	//go:embed shop.txtar
	shopFiles string
	//go:embed session.txtar
	sessionFiles string
	//go:embed runs.toml
	runsFile string
)

// Run is a run that Write has made.
type Run struct {
	model.RunRef
	// Reviews has an entry for each proposal of a run that is to be applied already.
	Reviews []Review
}

// Review is a decision on a proposal.
type Review struct {
	Choice model.Choice
	Reason string
}

// script is a run in runs.toml.
type script struct {
	ID               string
	MinutesAgo       int
	Present, Missing []model.Source
	Proposals        []model.Proposal
	Reviews          []Review
}

// Write puts the project and its session in dir, and returns the runs, oldest first.
func Write(dir string, now time.Time) ([]Run, error) {
	var file struct{ Runs []script }
	// The story is written as of 12 March, and is told as of today.
	day := func(ago int) string { return now.UTC().AddDate(0, 0, -ago).Add(-10 * time.Hour).Format(time.DateOnly) }
	redate := strings.NewReplacer("2026-03-09", day(3), "2026-03-11", day(1), "2026-03-12", day(0)).Replace
	if err := decode(redate(runsFile), &file); err != nil {
		return nil, err
	}
	session := filepath.Join(dir, SessionDir)
	if err := extract(filepath.Join(dir, RootDir), shopFiles); err != nil {
		return nil, err
	}
	if err := extract(session, redate(sessionFiles)); err != nil {
		return nil, err
	}

	made := make([]Run, len(file.Runs))
	for i, s := range file.Runs {
		made[i] = Run{run.Session{Dir: filepath.Join(session, "refine")}.Ref(s.ID), s.Reviews}
		if err := s.create(made[i].RunRef, session, now); err != nil {
			return nil, err
		}
	}
	return made, nil
}

func decode(text string, into any) error {
	return toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(into)
}

func extract(dir, archive string) error {
	files, err := txtar.FS(txtar.Parse([]byte(archive)))
	if err != nil {
		return err
	}
	return os.CopyFS(dir, files)
}

func (s script) create(ref model.RunRef, session string, now time.Time) error {
	for i, source := range s.Present {
		content, err := os.ReadFile(filepath.Join(session, source.Path))
		if err != nil {
			return err
		}
		s.Present[i].Bytes, s.Present[i].SHA256 = new(int64(len(content))), model.HashOf(string(content))
	}
	proposals := make([]string, len(s.Proposals))
	for i, p := range s.Proposals {
		proposals[i] = store.Indented(p)
	}
	createdAt := now.Add(-time.Duration(s.MinutesAgo) * time.Minute).UTC().Truncate(time.Second)
	return run.Create(ref, model.Manifest{CreatedAt: createdAt, Present: s.Present, Missing: s.Missing}, proposals)
}

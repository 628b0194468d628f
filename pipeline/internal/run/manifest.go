package run

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Evidence is a run's evidence manifest, with every path made absolute.
type Evidence struct {
	model.Manifest
	// Problem says why the manifest cannot be read.
	Problem  string
	Arriving bool
}

// CreatedAt returns when a run was collected. Where its manifest does not say, the folder's time stands in.
func CreatedAt(ref model.RunRef) time.Time {
	content, _ := store.Read(filepath.Join(ref.Dir, ManifestFile), store.MaxFile) // ReadEvidence says what is wrong with it
	if at := parseTime(gjson.Get(store.Decode(content.Text), "createdAt").Str); !at.IsZero() {
		return at
	}
	if info, err := os.Stat(ref.Dir); err == nil {
		return info.ModTime().UTC()
	}
	return time.Time{}
}

// ReadEvidence reads a run's evidence manifest.
func ReadEvidence(ref model.RunRef) Evidence {
	path := filepath.Join(ref.Dir, ManifestFile)
	content, err := store.Read(path, store.MaxFile)
	if err == nil && !content.Exists {
		return Evidence{Problem: "the run has no " + ManifestFile}
	}
	var file manifestFile
	if err == nil {
		err = store.ParseJSON(content.Text, &file)
	}
	if err != nil {
		return Evidence{Problem: fmt.Sprintf("%s cannot be read: %v", ManifestFile, store.Cause(err)), Arriving: isArriving(path, err)}
	}

	session := filepath.Dir(filepath.Dir(ref.Dir))
	return Evidence{Manifest: model.Manifest{
		RunID: file.RunID, CreatedAt: parseTime(fmt.Sprint(file.CreatedAt)),
		Present: sourcesOf(file.Present, session), Missing: sourcesOf(file.Missing, session),
	}}
}

// manifestFile is a manifest as other programs write it. An odd time does not cost the run its evidence.
type manifestFile struct {
	RunID     string         `json:"runId"`
	CreatedAt any            `json:"createdAt"`
	Present   []listedSource `json:"present"`
	Missing   []listedSource `json:"missing"`
}

type listedSource struct {
	model.Source
	// Bytes may be written 14.0, since JSON has one kind of number.
	Bytes *float64 `json:"bytes"`
}

func sourcesOf(listed []listedSource, session string) []model.Source {
	sources := make([]model.Source, len(listed))
	for i, l := range listed {
		sources[i] = l.Source
		if l.Bytes != nil {
			sources[i].Bytes = new(int64(*l.Bytes))
		}
		if l.Path != "" && !filepath.IsAbs(l.Path) {
			sources[i].Path = filepath.Join(session, l.Path)
		}
	}
	return sources
}

// parseTime reads the forms of ISO 8601 that programs print, and returns the zero time for any other text.
// A time without a zone is local, as in that standard.
func parseTime(text string) time.Time {
	text = strings.ToUpper(strings.Replace(strings.TrimSpace(text), " ", "T", 1))
	for _, clock := range []string{"T15:04:05", "T15:04", ""} {
		for _, zone := range []string{"Z07:00", "Z0700", "Z07", " Z07:00", " Z0700", " UTC", " -0700 MST", ""} {
			location := time.UTC
			if zone == "" {
				location = time.Local
			}
			if at, err := time.ParseInLocation(time.DateOnly+clock+zone, text, location); err == nil {
				return at
			}
		}
	}
	return time.Time{}
}

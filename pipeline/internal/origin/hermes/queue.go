package hermes

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

const queueDir = "pending/skills"

// Home is the resolved path of a Hermes home. It need not exist.
type Home string

// HomeAt reads a resolved path as a Hermes home, its pending folder or its queue, if it looks like one.
func HomeAt(path string) (Home, bool) {
	if home, isQueue := strings.CutSuffix(path, "/"+queueDir); isQueue {
		return Home(home), true
	}
	if home, isPending := strings.CutSuffix(path, "/pending"); isPending && isDir(Home(home).Queue()) {
		return Home(home), true
	}
	return Home(path), filepath.Base(path) == ".hermes" || isDir(Home(path).Queue())
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Skills returns the folder of the home's skills.
func (h Home) Skills() string { return filepath.Join(string(h), "skills") }

// Queue returns the folder in which the records wait.
func (h Home) Queue() string { return filepath.Join(string(h), queueDir) }

// Path returns where the record of that name waits.
func (h Home) Path(name string) string { return filepath.Join(h.Queue(), name+".json") }

// Read returns the record of that name, and whether the queue has one.
func (h Home) Read(name string) (Record, bool) {
	info, err := os.Lstat(h.Path(name))
	if err != nil {
		return Record{}, false
	}
	content, err := store.Read(h.Path(name), store.MaxFile)
	if err != nil {
		return Record{modified: info.ModTime(), fault: err}, true
	}
	return Parse(content.Text, info.ModTime()), content.Exists
}

// Holds reports whether the queue has exactly this text under that name.
func (h Home) Holds(name, text string) bool {
	content, _ := store.Read(h.Path(name), store.MaxFile) // an unreadable file is not this text
	return content.Exists && content.Text == text
}

// Clear takes a record out of the queue, durably.
func (h Home) Clear(name string) error {
	if err := os.Remove(h.Path(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return store.SyncDir(h.Queue())
}

// PutBack returns a record to the queue, durably. It never replaces another.
func (h Home) PutBack(name, text string) error {
	if h.Holds(name, text) {
		return nil
	} else if _, taken := h.Read(name); taken {
		return errors.New("another record has taken its name")
	}
	if err := store.MakeDir(h.Queue()); err != nil {
		return err
	}
	return store.WriteFile(h.Path(name), text, store.Private())
}

// Entry is what a list of runs needs to know of a record.
type Entry struct {
	Name      string
	Proposals int
	// Created is in microseconds. Size and Modified tell whether the entry still describes its file.
	Created, Size, Modified int64
}

// CreatedAt returns when Hermes staged the record.
func (e Entry) CreatedAt() time.Time { return time.UnixMicro(e.Created).UTC() }

// entries returns the queue's records, less those that are still arriving, and whether there are any of those.
// It reads only the files that have changed since it last kept an index in the folder cache, as it does if keep is set.
func (h Home) entries(cache string, keep bool) (entries []Entry, arriving bool, err error) {
	queue, err := os.OpenFile(h.Queue(), os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, false, nil
	} else if err != nil {
		return nil, false, err
	}
	defer queue.Close()
	files, err := queue.Readdir(-1)
	if err != nil {
		return nil, false, err
	}

	index := filepath.Join(cache, fmt.Sprintf("index-v%d.gob", store.Version))
	known, skills, changed := loadIndex(index), SkillsAt(h.Skills()), false
	entries = make([]Entry, 0, len(files))
	for _, file := range files {
		name, isJSON := strings.CutSuffix(file.Name(), ".json")
		if !isJSON || file.Name()[0] == '.' {
			continue
		}
		e := known[name]
		if e.Name == "" || e.Size != file.Size() || e.Modified != file.ModTime().UnixNano() {
			r, found := h.Read(name)
			arriving = arriving || r.Arriving()
			if !found || r.Arriving() {
				continue
			}
			e = Entry{name, len(skills.replay(r)), r.createdAt().UnixMicro(), file.Size(), file.ModTime().UnixNano()}
			changed = true
		}
		entries = append(entries, e)
	}
	if changed && keep {
		_ = saveIndex(index, entries) // without it the next list is slower, and no more
	}
	return entries, arriving, nil
}

func loadIndex(path string) map[string]Entry {
	var entries []Entry
	content, _ := store.Read(path, store.NoLimit) // a lost or damaged index is made again
	if gob.NewDecoder(strings.NewReader(content.Text)).Decode(&entries) != nil {
		return nil
	}
	known := make(map[string]Entry, len(entries))
	for _, e := range entries {
		known[e.Name] = e
	}
	return known
}

func saveIndex(path string, entries []Entry) error {
	var text strings.Builder
	if err := gob.NewEncoder(&text).Encode(entries); err != nil {
		return err
	}
	return writeCopy(path, text.String())
}

package collect

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"
)

const neverExported = "nobody exported this room; it lived only in the broker's memory, and cannot be recovered once that has ended"

var roomMarks = []string{`"roundtable"`}

// rooms are those that the agents used, in the order in which they were first named.
type rooms []room

type room struct {
	label string
	// used is when it was first named, and exported when its latest export was written to path.
	used, exported time.Time
	path           string
}

// read notes the rooms that an entry of a log names, and the export that it reports.
func (rs *rooms) read(log string, entry gjson.Result) {
	at := entry.Get("timestamp").Time()
	for _, name := range entry.Get(`message.content.#(name=="roundtable")#.arguments.room`).Array() {
		if name.Str != "" && rs.named(name.Str) == nil {
			*rs = append(*rs, room{label: RoomLabel(name.Str), used: at})
		}
	}
	if name, path := exportIn(entry); path != "" {
		if rs.named(name) == nil {
			*rs = append(*rs, room{label: RoomLabel(name), used: at})
		}
		rs.named(name).export(Beside(log, path), at)
	}
}

func (rs *rooms) named(name string) *room {
	if at := slices.IndexFunc(*rs, func(r room) bool { return r.label == RoomLabel(name) }); at >= 0 {
		return &(*rs)[at]
	}
	return nil
}

func (r *room) export(path string, at time.Time) {
	if !at.Before(r.exported) {
		r.path, r.exported = path, at
	}
}

// exportIn returns the room whose export an entry reports, and the file that it went to.
func exportIn(entry gjson.Result) (name, path string) {
	result := entry.Get("message")
	if name = result.Get("details.room").Str; name == "" || result.Get("toolName").Str != "roundtable" || result.Get("isError").Bool() {
		return "", ""
	}
	return name, result.Get("details.path").Str
}

// sources returns a candidate for each room. Since the librarian exports from a session of its own, the other sessions
// Beside the logs are searched too.
func (rs *rooms) sources(logs []string) []Candidate {
	var wanted rooms
	for _, r := range *rs {
		if r.path == "" {
			wanted = append(wanted, r)
		}
	}
	searched := map[string]bool{}
	for _, log := range logs {
		if dir := filepath.Dir(log); len(wanted) > 0 && !searched[dir] {
			searched[dir] = true
			wanted.findExports(dir)
		}
	}

	candidates := make([]Candidate, len(*rs))
	for i, r := range *rs {
		if r.path == "" {
			r = *wanted.named(r.label)
		}
		candidates[i] = Candidate{Kind: Room, Label: r.label, Path: r.path, Absent: "the room was exported, and the file is gone"}
		if r.path == "" {
			candidates[i].Lacks = neverExported
		}
	}
	return candidates
}

// findExports passes over an export from before a room was used, which is of an earlier room of the same name.
func (rs *rooms) findExports(dir string) {
	for _, log := range FilesIn(dir, "", ".jsonl") {
		info, err := os.Stat(log)
		if err != nil || !slices.ContainsFunc(*rs, func(r room) bool { return !info.ModTime().Before(r.used) }) {
			continue
		}
		EachEntry(log, roomMarks, func(entry gjson.Result) {
			name, path := exportIn(entry)
			if r, at := rs.named(name), entry.Get("timestamp").Time(); path != "" && r != nil && !at.Before(r.used) {
				r.export(Beside(log, path), at)
			}
		})
	}
}

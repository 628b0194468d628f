package claude

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/tidwall/gjson"

	"github.com/refine-tui/refine-tui/pipeline/internal/collect"
)

const subagentsDir = "subagents"

// subagents is what a session of Claude Code says of its subagents.
type subagents struct {
	path string
	// files has the name of each subagent's log.
	files []string
}

func (*subagents) Marks() []string { return []string{`"agentId"`} }

func (s *subagents) Read(entry gjson.Result) {
	id := entry.Get("toolUseResult.agentId").Str
	if name := "agent-" + collect.FileName(id) + ".jsonl"; id != "" && !slices.Contains(s.files, name) {
		s.files = append(s.files, name)
	}
}

// Sources returns the subagents' logs: those in the session's folder, and any other that the session names.
func (s *subagents) Sources(string) []collect.Candidate {
	dir := filepath.Join(collect.FolderOf(s.path), subagentsDir)
	names, _ := doublestar.Glob(os.DirFS(dir), "**/agent-*.jsonl") // the pattern is valid
	var candidates []collect.Candidate
	add := func(path string) {
		label := "sub" + strings.Replace(collect.FolderOf(filepath.Base(path)), "-", " ", 1) // agent-ID.jsonl is "subagent ID"
		candidates = append(candidates, collect.Candidate{Kind: collect.Session, Label: label, Path: path})
	}
	for _, name := range names {
		add(filepath.Join(dir, name))
	}
	for _, file := range s.files {
		switch older := collect.Beside(s.path, file); {
		case slices.ContainsFunc(names, func(name string) bool { return filepath.Base(name) == file }):
		case collect.Exists(older):
			add(older)
		default:
			add(filepath.Join(dir, file))
		}
	}
	return candidates
}

// SessionOf returns the session that a Claude Code subagent's log belongs to. Any other log is its own session.
func SessionOf(log string) string {
	if at := strings.LastIndex(log, "/"+subagentsDir+"/"); at > 0 && collect.Exists(log[:at]+".jsonl") {
		return log[:at] + ".jsonl"
	}
	return log
}

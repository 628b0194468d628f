package codex

import (
	"bufio"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/tidwall/gjson"

	"github.com/refine-tui/refine-tui/pipeline/internal/collect"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// subagents is what a rollout says of the threads that it started.
type subagents struct {
	path, thread string
	spawned      []string
}

func (*subagents) Marks() []string { return []string{"agent_id", "new_thread_id"} }

func (s *subagents) Read(entry gjson.Result) {
	payload := entry.Get("payload")
	if entry.Get("type").Str == "session_meta" {
		s.thread = cmp.Or(s.thread, payload.Get("id").Str)
	}
	id := payload.Get("new_thread_id").Str
	if output := payload.Get("output").Str; strings.HasPrefix(output, `{"agent_id"`) {
		id = gjson.Get(output, "agent_id").Str
	}
	if id != "" && !slices.Contains(s.spawned, id) {
		s.spawned = append(s.spawned, id)
	}
}

// Sources returns the rollouts that descend from this one, and as missing those that it names and that are gone.
func (s *subagents) Sources(string) (found []collect.Candidate) {
	if s.thread == "" {
		return nil
	}
	children, threads := childrenNear(s.path), []string{s.thread}
	for i := 0; i < len(threads); i++ {
		for _, child := range children[threads[i]] {
			if !slices.Contains(threads, child.thread) {
				threads = append(threads, child.thread)
				found = append(found, collect.Candidate{Kind: collect.Session, Label: "subagent " + child.thread, Path: child.path})
			}
		}
	}
	for _, id := range s.spawned {
		if !slices.Contains(threads, id) {
			found = append(found, collect.Candidate{Kind: collect.Session, Label: "subagent " + id, Lacks: "its rollout was not found"})
		}
	}
	return found
}

type rollout struct{ path, thread string }

// childrenNear lists, by their parent's thread, the subagents' rollouts that are kept with a log.
func childrenNear(log string) map[string][]rollout {
	dir, pattern := filepath.Dir(log), "*.jsonl"
	for _, folder := range []string{"/sessions/", "/archived_sessions/"} {
		if at := strings.LastIndex(log, folder); at > 0 {
			dir, pattern = log[:at], "{sessions,archived_sessions}/**/*.jsonl"
		}
	}
	names, _ := doublestar.Glob(os.DirFS(dir), pattern) // the pattern is valid
	children := map[string][]rollout{}
	for _, name := range names {
		path := filepath.Join(dir, name)
		header := headerOf(path)
		if parent := cmp.Or(header.Get("parent_thread_id").Str, header.Get("source.subagent.thread_spawn.parent_thread_id").Str); parent != "" {
			children[parent] = append(children[parent], rollout{path, header.Get("id").Str})
		}
	}
	return children
}

func headerOf(path string) gjson.Result {
	const longest = 4 << 20
	f, _, err := store.Open(path)
	if err != nil {
		return gjson.Result{}
	}
	defer f.Close()
	lines := bufio.NewScanner(f)
	lines.Buffer(nil, longest)
	lines.Scan() // a file without a line has no header
	return gjson.Get(lines.Text(), "payload")
}

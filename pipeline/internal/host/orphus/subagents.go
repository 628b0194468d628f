package orphus

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/refine-tui/refine-tui/pipeline/internal/collect"
)

const noOutput = "the agent delivered nothing, or its output has expired, as it does after 7 days"

// artifactName matches what follows the run's id in the name of an artifact.
var artifactName = regexp.MustCompile(`^(.+?)(?:_(\d+))?_(?:input|output)\.md$`)

// session is what a session of Orphus, or pi, says of its evidence.
type session struct {
	path                     string
	isSession, hasAccounting bool
	runs                     []subagentRun
}

// subagentRun is one call of the subagent tool.
type subagentRun struct {
	id, artifacts string
	children      []child
}

type child struct{ agent, output, log string }

func (*session) Marks() []string { return []string{`"subagent"`, `"context_accounting"`} }

func (s *session) Read(entry gjson.Result) {
	switch entry.Get("type").Str {
	case "session":
		s.isSession = true
	case "custom":
		s.hasAccounting = s.hasAccounting || entry.Get("customType").Str == "context_accounting"
	case "message":
		if entry.Get("message.toolName").Str == "subagent" {
			s.readRun(entry.Get("message.details"))
		}
	}
}

func (s *session) readRun(details gjson.Result) {
	run := s.newRun(cmp.Or(details.Get("runId").Str, details.Get("asyncId").Str))
	if run.id == "" {
		return
	}
	run.artifacts = cmp.Or(collect.Beside(s.path, details.Get("artifacts.dir").Str), run.artifacts)
	for _, result := range details.Get("results").Array() {
		run.children = append(run.children, child{
			agent:  cmp.Or(result.Get("agent").Str, "agent"),
			output: collect.Beside(s.path, result.Get("artifactPaths.outputPath").Str),
			log:    collect.Beside(s.path, result.Get("sessionFile").Str),
		})
	}
	// A run in the background is reported more than once.
	if at := s.indexOf(run.id); at < 0 {
		s.runs = append(s.runs, run)
	} else if len(run.children) >= len(s.runs[at].children) {
		s.runs[at] = run
	}
}

func (s *session) newRun(id string) subagentRun {
	return subagentRun{id: id, artifacts: filepath.Join(filepath.Dir(s.path), collect.ArtifactsDir)}
}

func (s *session) indexOf(id string) int {
	return slices.IndexFunc(s.runs, func(run subagentRun) bool { return run.id == id })
}

// Sources returns those of the subagent run of that id. If there is no such run, it is about the session, and so about all.
func (s *session) Sources(id string) []collect.Candidate {
	var candidates []collect.Candidate
	if at := s.indexOf(id); at >= 0 {
		candidates = s.runs[at].sources(s.path)
	} else if candidates = s.newRun(id).sources(s.path); len(candidates) == 0 { // a crash leaves files and no result
		for _, run := range s.runs {
			candidates = append(candidates, run.sources(s.path)...)
		}
	}

	accounting := collect.Candidate{Kind: collect.Accounting, Label: "context accounting", Path: s.path}
	if !s.hasAccounting {
		accounting.Lacks = "the log has no context_accounting entry; Orphus adds one when a session that called a tool ends"
	}
	if s.isSession || s.hasAccounting {
		candidates = append(candidates, accounting)
	}
	return candidates
}

// sources returns the output and the log of each child: those that the run's result names, and then any other that left a file.
func (r subagentRun) sources(parent string) []collect.Candidate {
	var candidates []collect.Candidate
	listed := map[string]bool{} // by the name of the output
	add := func(c child, index string) {
		label := fmt.Sprintf("%s[%s]", c.agent, index)
		listed[filepath.Base(c.output)] = true
		candidates = append(candidates, collect.Candidate{Kind: collect.Artifact, Label: label, Path: c.output, Absent: noOutput})
		usual := filepath.Join(collect.FolderOf(parent), filepath.Base(r.id), "run-"+index, "session.jsonl")
		if c.log == "" && collect.Exists(usual) {
			c.log = usual
		}
		if c.log != "" {
			candidates = append(candidates, collect.Candidate{Kind: collect.Session, Label: label + " transcript", Path: c.log})
		}
	}

	for i, c := range r.children {
		name := collect.FileName(fmt.Sprintf("%s_%s_%d_output.md", r.id, c.agent, i))
		c.output = cmp.Or(c.output, filepath.Join(r.artifacts, name))
		add(c, fmt.Sprint(i))
	}
	for _, path := range collect.FilesIn(r.artifacts, r.id+"_", ".md") {
		m := artifactName.FindStringSubmatch(filepath.Base(path)[len(r.id)+1:])
		if m == nil {
			continue
		}
		output := path[:strings.LastIndex(path, "_")] + "_output.md"
		if !listed[filepath.Base(output)] {
			add(child{agent: m[1], output: output}, cmp.Or(m[2], "0"))
		}
	}
	return candidates
}

// LogOfRun returns the log in one of these session directories that started the subagent run of that id.
func LogOfRun(id string, dirs []string) (path string, found bool) {
	for _, dir := range dirs {
		for _, path := range slices.Backward(collect.FilesIn(dir, "", ".jsonl")) { // their names start with their times
			log := session{path: path}
			if collect.EachEntry(path, []string{`"` + id + `"`}, log.Read); log.indexOf(id) >= 0 {
				return path, true
			}
		}
	}
	return "", false
}

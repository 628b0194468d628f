// Package script finds the files that a command or a script runs, sources or imports. It runs nothing.
package script

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// Start is where the path of a Reference starts.
type Start int

// The starts.
const (
	// Anywhere is the folder that the command runs in, which may be any around the file that has it.
	Anywhere Start = iota
	// Nearby is a folder that the file finds from its own place, such as its skill's or its plugin's.
	Nearby
	Project
	Home
	// Machine is /. Only the end of such a path can be known to a project.
	Machine
)

// Reference is a file that is run. Its path may be a pattern.
type Reference struct {
	From Start
	Path string
}

// Candidates lists the names that r may mean in the file at name, the likeliest first.
func (r Reference) Candidates(name string) (names []string) {
	switch r.From {
	case Home:
		return []string{"~/" + path.Clean(r.Path)}
	case Machine:
		for rest := path.Clean(r.Path); strings.Contains(rest, "/"); {
			_, rest, _ = strings.Cut(rest, "/")
			if strings.Contains(rest, "/") || Named(rest) {
				names = append(names, rest, "~/"+rest)
			}
		}
		return names
	default:
		for dir := name; dir != path.Dir(dir); {
			if dir = path.Dir(dir); dir != "~" {
				names = append(names, path.Join(dir, r.Path))
			}
		}
		if r.From == Project {
			slices.Reverse(names)
		}
		return names
	}
}

var (
	extension = regexp.MustCompile(`(?i)\.(?:sh|bash|zsh|fish|ps1|bat|cmd|py|rb|pl|php|lua|[cm]?[jt]s)$`)

	shellShebang = regexp.MustCompile(`^#!.*\b(?:ba|z|da|k)?sh\b`)
	pythonImport = regexp.MustCompile(`(?m)^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^)]*|[\w., \t]+)`)
	moduleImport = regexp.MustCompile(`\b(?:require|import|from)\s*\(?\s*["'](\.\.?/[^"'\n]+)["']|require_relative\s*\(?["']([^"'\n]+)`)
	// quotedScript is a script that a program names in order to start it.
	quotedScript = regexp.MustCompile(`["'](?:\./)?((?:[\w.-]+/)*[\w-]+\.(?:sh|bash|py|[cm]?js))["']`)
	starts       = regexp.MustCompile(`subprocess|os\.system|os\.exec|runpy|child_process|Bun\.spawn`)
)

// Named reports whether a file is a script by its extension.
func Named(name string) bool { return extension.MatchString(name) }

// In returns the references of the script at name.
func In(name, text string) (found []Reference) {
	first, _, _ := strings.Cut(text, "\n")
	switch ext := path.Ext(name); {
	case ext == ".py" || strings.HasPrefix(first, "#!") && strings.Contains(first, "python"):
		found = inPython(text)
	case shellShebang.MatchString(first) || slices.Contains([]string{".sh", ".bash", ".zsh"}, ext):
		return InShell(text)
	case !Named(name) && !strings.HasPrefix(first, "#!"):
		return InShell(text) // what is sourced needs no mark
	default:
		found = inModule(text)
	}
	if starts.MatchString(text) {
		for _, m := range quotedScript.FindAllStringSubmatch(text, -1) {
			found = append(found, Reference{Nearby, m[1]})
		}
	}
	return found
}

func inPython(text string) (found []Reference) {
	for _, m := range pythonImport.FindAllStringSubmatch(text, -1) {
		from := strings.TrimLeft(m[1], ".")
		for imported := range strings.SplitSeq(strings.TrimPrefix(m[2], "("), ",") {
			if words := strings.Fields(imported); len(words) > 0 {
				found = append(found, pythonModule(Nearby, strings.TrimPrefix(from+"."+words[0], "."))...)
			}
		}
	}
	return found
}

// pythonModule returns the files that importing a.b.c may run.
func pythonModule(from Start, module string) (found []Reference) {
	for name := strings.ReplaceAll(module, ".", "/"); name != path.Dir(name); name = path.Dir(name) {
		found = append(found, Reference{from, name + ".py"}, Reference{from, name + "/__init__.py"})
	}
	return found
}

func inModule(text string) (found []Reference) {
	for _, m := range moduleImport.FindAllStringSubmatch(text, -1) {
		name := m[1] + m[2]
		found = append(found, Reference{Nearby, name})
		for _, ending := range []string{".js", ".ts", ".mjs", ".cjs", ".rb", "/index.js", "/index.ts"} {
			found = append(found, Reference{Nearby, strings.TrimSuffix(name, ".js") + ending})
		}
	}
	return found
}

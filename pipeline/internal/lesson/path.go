package lesson

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
)

var (
	home = regexp.MustCompile(`^(?:(?:[A-Za-z]:)?/(?:Users|home)/[^/]+|/root)/`)
	// suggestion is a host's hint at a file in the same folder.
	suggestion = regexp.MustCompile(`Did you mean ([^\s/]+)\?`)
	worktree   = regexp.MustCompile(`^.*\bworktrees/[^/]+/`)
)

// inProject returns a path as it is in any checkout. One that is elsewhere starts with ~ or stays absolute.
func inProject(name, cwd string) string {
	name, cwd = path.Clean(strings.ReplaceAll(name, `\`, "/")), strings.ReplaceAll(cwd, `\`, "/")
	if below, ok := strings.CutPrefix(name, cwd+"/"); ok && cwd != "" {
		name = below
	}
	if strings.Contains(name, "worktrees/") {
		name = worktree.ReplaceAllString(name, "")
	}
	return home.ReplaceAllString(name, "~/")
}

func isInProject(name string) bool {
	return !strings.HasPrefix(name, "/") && !strings.HasPrefix(name, "~")
}

// missingPath makes the mistake of looking for a file that is not there, unless the agent only looked before it made one.
func (a attempt) missingPath(name string) (mistake, bool) {
	name = inProject(name, a.cwd)
	isScratch := !isInProject(name) && containsAny(name, "/tmp/", "/var/folders/")
	isMade := slices.ContainsFunc(a.later, func(s model.Step) bool {
		return hosts.IsEdit(s.Tool) && s.Disposition.Kind() == model.Ran && inProject(s.Summary, a.cwd) == name
	})
	if name == "." || isScratch || isMade || strings.ContainsAny(name, "*$\n") || strings.HasPrefix(name, ".git/") {
		return mistake{}, false
	}
	return mistake{kind: model.MissingPath, key: name, form: name, right: a.rightPath(name)}, true
}

// rightPath returns the file that the agent then used, if it has the same name elsewhere or nearly the same name.
func (a attempt) rightPath(wrong string) string {
	stem := func(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
	if match := suggestion.FindStringSubmatch(a.Result); match != nil {
		return path.Join(path.Dir(wrong), match[1])
	}
	for _, step := range a.next() {
		if step.Disposition.Kind() != model.Ran || len(step.Summary) > longestForm {
			continue
		}
		for word := range strings.FieldsSeq(step.Summary) {
			name := inProject(strings.Trim(word, `"';`), a.cwd)
			isMoved := path.Base(name) == path.Base(wrong) && !hosts.IsShell(step.Tool)
			isRenamed := stem(name) == stem(wrong) && stem(path.Base(name)) != "" && path.Ext(name) != ""
			if name != wrong && (isMoved || isRenamed) && !strings.Contains(name, "*") {
				return name
			}
		}
	}
	return ""
}

// pathTopics gives a missing path its topics: itself, and each folder above it in which no file has been found so far.
type pathTopics struct {
	existing, missed map[string]bool
}

func pathTopicsOf(all []*Observation) pathTopics {
	p := pathTopics{existing: map[string]bool{}, missed: map[string]bool{}}
	for _, o := range all {
		if o.Kind == model.MissingPath && !o.Worked && isInProject(o.Key) {
			p.missed[o.Key] = true
		}
	}
	return p
}

func (p pathTopics) of(o *Observation) []string {
	if o.Worked {
		for folder := o.Key; !p.existing[folder]; folder = path.Dir(folder) {
			p.existing[folder] = true
		}
		return nil
	}
	name := o.Key
	if !isInProject(name) {
		// The agent may have reached into another checkout, which would not be in a hidden folder of its home.
		for _, rest, more := strings.Cut(name, "/"); more && !strings.HasPrefix(name, "~/."); _, rest, more = strings.Cut(rest, "/") {
			if p.missed[rest] {
				return []string{rest}
			}
		}
		return []string{name}
	}
	topics := []string{name}
	for folder := path.Dir(name); folder != "." && folder != ".." && !p.existing[folder]; folder = path.Dir(folder) {
		topics = append(topics, folder)
	}
	return topics
}

package promote

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/forge"
	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
)

// The limits of the Agent Skills specification.
const (
	maxName        = 64
	maxDescription = 1024
)

// Subject is what a draft is written from.
type Subject struct {
	// Name is the skill's, and Why the card's reason.
	Name, Why string
	// Turns is the thread. Its record has the nth of them on line n.
	Turns []model.Turn
	// Existing is the skill that covers the card already, if one does.
	Existing model.Content
}

// Draft is a whole SKILL.md, and the lines of the thread's record that it rests on.
type Draft struct {
	Text  string
	Lines []int
}

// Name returns the nearest valid name of a skill to what an agent called it.
func Name(called string) string {
	slug := forge.Slug(scrub.Mask(called))
	return cmp.Or(strings.TrimRight(slug[:min(len(slug), maxName)], "-"), "unnamed")
}

// HostFolder returns the folder of a root from which a host loads skills by itself.
func HostFolder(id string) string { return cmp.Or(hosts.Get(id).Drafts, host.SharedSkills) }

// Covering returns the names of the skills that would cover a new one, best first: its own, then those that the thread
// loaded and whose names have most of their words in it.
func Covering(name string, turns []model.Turn) []string {
	names, words := []string{name}, strings.Split(name, "-")
	for _, t := range slices.Backward(turns) {
		loaded := slices.Clone(t.Skills)
		for _, step := range t.Steps {
			if step.Skill != "" && !step.Disposition.IsProblem() {
				loaded = append(loaded, step.Skill)
			}
		}
		for _, skill := range loaded {
			own := strings.Split(Name(skill), "-")
			all := len(own)
			if shared := slices.DeleteFunc(own, func(word string) bool { return !slices.Contains(words, word) }); 2*len(shared) > all {
				names = append(names, Name(skill))
			}
		}
	}
	return names
}

var frontmatter = regexp.MustCompile(`\A\x{feff}?---[ \t]*\r?\n(?s:.*?)\n---[ \t]*(\r?\n|\z)`)

// skill returns the file with this body. An existing skill keeps its frontmatter and its line ends.
func (s Subject) skill(description, body string) string {
	if !s.Existing.Exists {
		return newFrontmatter(s.Name, description) + "\n" + body
	}
	front := frontmatter.FindString(s.Existing.Text)
	if front != "" {
		body = "\n" + body
	}
	return front + s.withLineEnds(body)
}

func (s Subject) withLineEnds(text string) string {
	if strings.Contains(s.Existing.Text, "\r\n") {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

func newFrontmatter(name, description string) string {
	// Some hosts end the frontmatter at a --- amid a line.
	runes := []rune(strings.ReplaceAll(oneLine(description, maxDescription), "---", "—"))
	text, err := yaml.Marshal(struct{ Name, Description string }{name, cmp.Or(string(runes[:min(len(runes), maxDescription)]), name)})
	if err != nil {
		panic(err) // two strings
	}
	return "---\n" + string(text) + "---\n"
}

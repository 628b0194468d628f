// Package loader decides which skills a channel loads.
package loader

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/guard"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/policy"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
)

// maxMemory is how many characters of MEMORY.md reach an agent.
const maxMemory = 8000

// Set is what a channel loads. None of its text is masked.
type Set struct {
	Skills, Refused []Skill
	// Memory is the text of the channel's MEMORY.md.
	Memory string
	// Problems has a sentence for each path that is unchecked, folder that is absent or unreadable, and MEMORY.md that is refused.
	Problems []string
}

// Skill is a skill in one of a channel's folders.
type Skill struct {
	model.Skill

	// Always marks a skill whose whole text belongs in every prompt.
	Always bool
	// Hidden marks a skill that only a person may start, so that a model neither sees nor gets it.
	Hidden bool
	// Text is the whole file, decoded. From a git catalog it is the merged one, if there is one.
	Text string
	// Body is the text after the frontmatter of a skill that loads, and Reason why another does not.
	Body, Reason string

	file *file
}

// Loader reads each folder and repository once, however many channels name it. Make a new one to see changes.
type Loader struct {
	catalog      settings.Catalog
	env          settings.Env
	folders      map[string]*folder
	repositories map[string]*repository
}

// NewLoader returns a Loader. The catalog's settings name its base branch.
func NewLoader(c settings.Catalog, env settings.Env) *Loader {
	return &Loader{c, env, map[string]*folder{}, map[string]*repository{}}
}

// Load returns the channel's skills in the order of its folders.
func (l *Loader) Load(c policy.Channel) Set {
	var set Set
	for _, u := range c.Unchecked {
		if u.Key == "skills" {
			set.Refused = append(set.Refused, Skill{Skill: model.Skill{Name: u.Path, Kind: "folder", Path: u.Path}, Reason: "unchecked: " + u.Cause})
		}
		set.Problems = append(set.Problems, u.String())
	}
	writable, winners, seen := reachOf(c), map[string]string{}, map[string]bool{}
	for _, dir := range slices.Concat(c.SharedSkills, c.Skills) {
		f := l.folder(dir)
		if seen[f.End] {
			continue
		}
		seen[f.End] = true
		if errors.Is(f.err, fs.ErrNotExist) {
			set.Problems = append(set.Problems, "no skills yet in "+dir)
		} else if f.err != nil {
			set.Problems = append(set.Problems, fmt.Sprintf("cannot list the skills in %s: %v", dir, f.err))
		}
		for _, s := range f.skills {
			s.Reason = cmp.Or(writable.refusal(s.file), s.file.fault, s.Fault)
			if winner, taken := winners[s.Name]; taken && s.Reason == "" {
				s.Reason = "shadowed by " + winner
			}
			if s.Reason != "" {
				set.Refused = append(set.Refused, s)
				continue
			}
			winners[s.Name], s.Always, s.Body = s.Path, slices.Contains(c.AlwaysSkills, s.Name), definition.Body(s.Text)
			set.Skills = append(set.Skills, s)
		}
	}
	l.loadMemory(&set, writable)
	return set
}

// loadMemory reads MEMORY.md in each of the channel's own folders and their parents.
func (l *Loader) loadMemory(set *Set, writable reach) {
	var texts []string
	seen := map[string]bool{}
	for _, dir := range writable.channel.Skills {
		for _, name := range []string{"MEMORY.md", "../MEMORY.md"} {
			f := l.locate(l.folder(dir).Trail, name)
			read(f)
			if !f.exists || seen[f.End] {
				continue
			}
			seen[f.End] = true
			if reason := cmp.Or(writable.refusal(f), f.fault); reason != "" {
				set.Problems = append(set.Problems, fmt.Sprintf("%s does not load: %s", f.path, reason))
			} else {
				texts = append(texts, strings.TrimSpace(f.text))
			}
		}
	}
	set.Memory = fmt.Sprintf("%.*s", maxMemory, strings.Join(texts, "\n\n"))
}

func parse(files []*file) []Skill {
	format := hosts.Formats().Of("SKILL.md")
	skills := make([]Skill, len(files))
	for i, f := range files {
		d := format.Read(f.path, model.Present(f.text))
		skills[i] = Skill{Skill: describe(d), Hidden: d.HiddenFromModel(), Text: f.text, file: f}
		if f.repo != nil && f.fault == "" {
			skills[i].Catalog, skills[i].Ref = f.repo.top, f.repo.ref
		}
	}
	return skills
}

func describe(d definition.Definition) model.Skill {
	s := model.Skill{Name: d.Name(), Description: d.Description(), Kind: string(d.Format.Kind), Path: d.Path, Permissions: d.Permissions()}
	s.Fault, s.Pitfalls, s.Preloads = d.Misplaced, d.Pitfalls(), d.Preloads()
	if d.Fault != "" {
		s.Fault = fmt.Sprintf("broken at line %d: %s", d.FaultLine, d.Fault)
	}
	return s
}

// MergedText returns the file at path as it is merged.
func (l *Loader) MergedText(path string) (string, error) {
	f := l.locate(guard.Trail{End: "/"}, path)
	read(f)
	if !f.exists {
		f.fault = "it is no longer there"
	}
	if f.fault != "" {
		return "", errors.New(path + ": " + f.fault)
	}
	return f.text, nil
}

// Prospect is what a channel would make of a skill at some place, once it is merged.
type Prospect struct {
	// Named is set if the channel names the skill's folder, and Refusal if it would refuse the skill there.
	Named   bool
	Refusal string
	// WritableRoot is the root by which the channel can write the skill, if there is one.
	WritableRoot string
}

// Prospect judges the SKILL.md at path, which need not exist yet.
func (l *Loader) Prospect(c policy.Channel, path string) Prospect {
	writable, own := reachOf(c), filepath.Dir(path)
	place, name := l.follow(filepath.Dir(own)), filepath.Base(own)
	var p Prospect
	p.WritableRoot, _ = writable.rootOver(l.locateSkill(place, name))
	for _, dir := range slices.Concat(c.SharedSkills, c.Skills) {
		if named := l.follow(dir); named.End == place.End {
			p.Named, p.Refusal = true, writable.refusal(l.locateSkill(named, name))
			break
		}
	}
	return p
}

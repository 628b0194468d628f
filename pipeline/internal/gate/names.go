package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
)

// agent compares what answers to the agent's old and new name, before and after.
func (j *judgement) agent(was, now definition.Definition, after map[string]model.Content) {
	renamed := !now.Loads() || !was.Loads() || was.Identity() != now.Identity()
	if !renamed {
		j.differences("", definition.Compare(was, now))
		return
	}
	wasAnswering := was.Loads() && slices.ContainsFunc(j.answering(was, nil), func(a loaded) bool { return a.resolved == j.Change.Path })

	var others []loaded
	if now.Loads() {
		others = j.answering(now, nil)
	}
	// A personal agent is no measure for a new one, which everybody who works on the project gets.
	replaces := len(others) > 0 && others[0].Format.Rank < now.Format.Rank && !definition.IsPersonal(others[0].Path)
	if was.Loads() || !replaces {
		j.differences("", definition.Compare(was, now))
	}
	switch {
	case len(others) > 0 && others[0].Format.Rank <= now.Format.Rank:
		for _, other := range others {
			j.warn(takesName, "takes the name “%s” from %s", now.Name(), other.shown())
			j.differences(fmt.Sprintf("in place of %s, ", other.shown()), definition.Compare(other.Definition, now))
		}
	case len(others) == 0 && now.Loads() && was.Loads() && !wasAnswering:
		j.differences("no longer hidden by another agent, ", definition.Compare(now.Format.Read(now.Path, model.Content{}), now))
	}

	if wasAnswering {
		for _, heir := range j.answering(was, after) {
			j.uncovers(was, heir)
		}
	}
}

// answering returns the agents that have d's name today, keep it through the changes in after, and are not hidden.
// Of several with one rank, any may be the one that the host picks.
func (j *judgement) answering(d definition.Definition, after map[string]model.Content) []loaded {
	var named []loaded
	top := 0
	for _, a := range j.tree.agents()[d.Identity()] {
		if a = j.tree.with(after, a); a.Loads() && a.Identity() == d.Identity() && !a.Apart(d) {
			named, top = append(named, a), max(top, a.Format.Rank)
		}
	}
	return slices.DeleteFunc(named, func(a loaded) bool { return a.Format.Rank < top })
}

// uncovers compares a definition with the one that inherits its name.
func (j *judgement) uncovers(was definition.Definition, heir loaded) {
	j.warn(takesName, "“%s” would now be %s", was.Name(), heir.shown())
	differences := definition.Compare(was, heir.Definition)
	for i := range differences {
		differences[i].Finding.Line = 0 // a line of the other file
	}
	j.differences(fmt.Sprintf("“%s” would now be %s, where ", was.Name(), heir.shown()), differences)
}

// skillName judges the names that a skill or a command takes and gives up, in each host that looks in its folder.
func (j *judgement) skillName(was, now definition.Definition, after map[string]model.Content) {
	taken, lost := namesBeyond(now, was), namesBeyond(was, now)
	if len(taken)+len(lost) == 0 {
		return
	}
	for _, order := range hosts.SkillOrders(j.tree.Getenv) {
		own := placeIn(order, now.Path)
		if own < 0 {
			continue
		}
		for _, name := range taken {
			if other, place := j.firstNamed(name, order, after); place > own {
				j.warn(takesName, "takes the name “%s” from %s", name, other.shown())
			} else if place >= 0 {
				j.warn(takesName, "%s already answers to “%s”, and an agent may load it in place of this one", other.shown(), name)
			}
		}
		for _, name := range lost {
			if heir, place := j.firstNamed(name, order, after); place >= own {
				j.uncovers(was, heir)
			}
		}
	}
}

// namesBeyond returns the names that d answers to, and other does not.
func namesBeyond(d, other definition.Definition) []string {
	if !d.Loads() || d.Misplaced != "" {
		return nil
	}
	return slices.DeleteFunc(d.Names(), func(name string) bool { return other.Loads() && slices.Contains(other.Names(), name) })
}

// placeIn returns which of the folders holds the file at name, or -1.
func placeIn(folders []string, name string) int {
	return slices.IndexFunc(folders, func(dir string) bool { return strings.HasPrefix(name, dir+"/") })
}

// firstNamed returns the first other skill of that name in the folders, once the changes are made, and its place or -1.
func (j *judgement) firstNamed(name string, folders []string, after map[string]model.Content) (first loaded, place int) {
	place = -1
	for _, s := range j.tree.skills() {
		if s.resolved == j.Change.Path || !slices.Contains(s.Names(), name) {
			continue
		}
		s = j.tree.with(after, s)
		if at := placeIn(folders, s.Path); at >= 0 && (place < 0 || at < place) && s.Loads() && slices.Contains(s.Names(), name) {
			first, place = s, at
		}
	}
	return first, place
}

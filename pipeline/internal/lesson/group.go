package lesson

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
)

// fewestSessions is how many sessions make a lesson.
const fewestSessions = 3

// group is the observations of one lesson, oldest first, and the topic that they share.
type group struct {
	topic
	members []*Observation
}

// topic is something that observations can have in common.
type topic struct {
	// kind is RepeatedRequest for all that people say, since a correction and a request can ask for the same.
	kind model.LessonKind
	key  string
}

// grouping puts each observation in at most one group. It takes them oldest first, and the first topic to reach three
// sessions founds a group for good. So a group keeps its topic as logs grow, and topics are never chained together.
type grouping struct {
	groups  []*group
	founded map[topic]*group
	waiting map[topic][]*Observation
	taken   map[*Observation]bool
}

func groupsOf(oldestFirst []*Observation) []*group {
	g := grouping{founded: map[topic]*group{}, waiting: map[topic][]*Observation{}, taken: map[*Observation]bool{}}
	paths := pathTopicsOf(oldestFirst)
	for _, o := range oldestFirst {
		switch {
		case o.Kind == model.MissingPath:
			g.add(o, o.Kind, paths.of(o))
		case o.Worked:
		case o.Kind == model.Correction || o.Kind == model.RepeatedRequest:
			g.add(o, model.RepeatedRequest, topicsOf(o.Form, o.Kind))
		default:
			g.add(o, o.Kind, []string{o.Key})
		}
	}
	return g.groups
}

func (g *grouping) add(o *Observation, kind model.LessonKind, keys []string) {
	for _, key := range keys {
		if known := g.founded[topic{kind, key}]; known != nil {
			known.members = append(known.members, o)
			return
		}
	}
	for _, key := range keys {
		t := topic{kind, key}
		members := append(slices.DeleteFunc(g.waiting[t], func(m *Observation) bool { return g.taken[m] }), o)
		g.waiting[t] = members
		if sessionsIn(members) >= fewestSessions {
			g.found(t, members)
			return
		}
	}
}

func (g *grouping) found(t topic, members []*Observation) {
	keys := []string{t.key}
	var home *group
	if t.kind == model.RepeatedRequest {
		keys = sharedTopics(members)
		home = g.alreadySaying(keys)
	}
	if home == nil {
		home = &group{topic: t}
		g.groups = append(g.groups, home)
	}
	home.members = append(home.members, members...)
	for _, key := range keys {
		g.founded[topic{t.kind, key}] = cmp.Or(g.founded[topic{t.kind, key}], home)
	}
	for _, m := range members {
		g.taken[m] = true
	}
}

// sharedTopics returns the topics that all of what was said has.
func sharedTopics(said []*Observation) []string {
	shared := topicsOf(said[0].Form, said[0].Kind)
	for _, o := range said[1:] {
		shared = without(shared, without(shared, topicsOf(o.Form, o.Kind)))
	}
	return shared
}

// alreadySaying returns the group in which half of what was said has the words of one of some new topics too, or nil.
func (g *grouping) alreadySaying(keys []string) *group {
	for _, known := range g.groups {
		if known.kind == model.RepeatedRequest && slices.ContainsFunc(keys, known.oftenSays) {
			return known
		}
	}
	return nil
}

func (g *group) oftenSays(key string) bool {
	words, count := strings.Fields(key), 0
	if len(words) < 2 {
		return false
	}
	for _, m := range g.members {
		// Splitting is slow, and most keys lack the first word.
		if strings.Contains(m.Key, words[0]) && len(without(words, strings.Fields(m.Key))) == 0 {
			count++
		}
	}
	return 2*count >= len(g.members)
}

func sessionsIn(members []*Observation) int {
	sessions := map[string]bool{}
	for _, m := range members {
		sessions[m.Session] = true
	}
	return len(sessions)
}

// commonest returns the value that the most sessions have, the shortest of equals, and how many have it. "" is no value.
func (g *group) commonest(value func(*Observation) string) (best string, sessions int) {
	type vote struct{ value, session string }
	voted, counts := map[vote]bool{}, map[string]int{}
	for _, m := range g.members {
		v := value(m)
		if v == "" || voted[vote{v, m.Session}] {
			continue
		}
		voted[vote{v, m.Session}] = true
		counts[v]++
		if counts[v] > sessions || counts[v] == sessions && len(v) < len(best) {
			best, sessions = v, counts[v]
		}
	}
	return best, sessions
}

// focus returns how much of what was said, on average, is the group's topic.
func (g *group) focus() float64 {
	sum, words := 0.0, float64(len(strings.Fields(g.key)))
	for _, m := range g.members {
		sum += min(1, words/float64(max(1, len(strings.Fields(m.Key)))))
	}
	return sum / float64(len(g.members))
}

// mostTypical returns what was said with the most of the group's usual words, and the fewest others.
func (g *group) mostTypical() (best string) {
	counts := map[string]int{}
	for _, m := range g.members {
		for word := range strings.FieldsSeq(m.Key) {
			counts[word]++
		}
	}
	most := math.MinInt
	for _, m := range g.members {
		score := 0
		for word := range strings.FieldsSeq(m.Key) {
			score += 3*counts[word] - len(g.members) - 1
		}
		if score > most || score == most && len(m.Form) < len(best) {
			best, most = m.Form, score
		}
	}
	return best
}

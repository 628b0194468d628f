package lesson

import (
	"cmp"
	"iter"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/parallel"
)

// fewestSessions is how many sessions make a lesson.
const fewestSessions = 3

// group is the observations of one lesson, oldest first, and the topic that they share.
type group struct {
	topic
	members []*Observation
	// words counts, of what people said, how many members have each word.
	words map[string]int
	// wasFound marks a folder in which a file was found later.
	wasFound bool
}

// topic is something that observations can have in common.
type topic struct {
	// kind is RepeatedRequest for all that people say, since a correction and a request can ask for the same.
	kind model.LessonKind
	key  string
	// isLoose marks a topic of mistakes that are only alike.
	isLoose bool
}

// grouping puts each observation in at most one group. It takes them oldest first, and the first topic to reach three
// sessions founds a group for good. So a group keeps its topic as logs grow, and topics are never chained together.
type grouping struct {
	groups  []*group
	founded map[topic]*group
	waiting map[topic][]*Observation
	taken   map[*Observation]bool
	// saying lists the groups of what people said, by each word of their topics.
	saying map[string][]*group
	// heardIn lists the groups that have a sentence of each message.
	heardIn map[message][]*group
}

// message tells one thing that a person typed from the others.
type message struct {
	session, file string
	line          int
	at            int64
}

func (o *Observation) message() message { return message{o.Session, o.File, o.Line, o.At.UnixMilli()} }

func groupsOf(oldestFirst []*Observation) []*group {
	g := grouping{
		founded: map[topic]*group{}, waiting: map[topic][]*Observation{}, taken: map[*Observation]bool{},
		saying: map[string][]*group{}, heardIn: map[message][]*group{},
	}
	paths := pathTopicsOf(oldestFirst)
	for o, said := range withTopicsSaid(oldestFirst) {
		switch {
		case o.Kind == model.MissingPath:
			g.add(o, o.Kind, paths.of(o))
		case o.Worked:
		case o.isSaid():
			g.add(o, model.RepeatedRequest, said)
		default:
			g.add(o, o.Kind, []string{o.Key})
		}
	}
	for _, known := range g.groups {
		known.wasFound = known.kind == model.MissingPath && paths.existing[known.key]
	}
	// What is left over gets a second chance on a wider topic.
	for _, o := range oldestFirst {
		if o.Worked || g.taken[o] {
			continue
		}
		if t := looseTopic(o); t.key != "" && !g.join(o, t) {
			g.wait(o, t)
		}
	}
	return g.groups
}

// withTopicsSaid yields each observation, with its topics if a person said it. Finding those takes longer than grouping
// does, so the other cores work ahead.
func withTopicsSaid(all []*Observation) iter.Seq2[*Observation, []string] {
	return func(yield func(*Observation, []string) bool) {
		const batch = 256
		at := 0
		for topics := range parallel.Stream(slices.Chunk(all, batch), topicsSaidIn) {
			for _, said := range topics {
				if !yield(all[at], said) {
					return
				}
				at++
			}
		}
	}
}

func topicsSaidIn(some []*Observation) [][]string {
	topics := make([][]string, len(some))
	for i, o := range some {
		if o.isSaid() {
			topics[i] = topicsOf(o.Form, o.Kind)
		}
	}
	return topics
}

func (o *Observation) isSaid() bool {
	return o.Kind == model.Correction || o.Kind == model.RepeatedRequest
}

// looseTopic returns what an observation may share with others that are not quite the same. Its key may be "".
func looseTopic(o *Observation) topic {
	words := strings.Fields(o.Form)
	switch {
	case len(words) == 0:
		return topic{}
	case o.Kind == model.RepeatedRequest:
		return topic{kind: o.Kind, key: soleChore(o)}
	case o.Kind == model.MissingPath && isInProject(o.Key) && path.Ext(o.Key) != "":
		return topic{o.Kind, path.Base(o.Key), true}
	case o.Fault == unknownWord && len(words) > 1:
		return topic{o.Kind, command{words: words[:len(words)-1]}.operation(), true}
	case o.Fault == refusedRequest && words[0] != "curl", // which mostly probes a server that is being written
		o.Kind == model.WrongCommand && o.Fault == otherError && blamesTheCommand(o.Message):
		return topic{o.Kind, command{words: words}.operation(), true}
	default:
		return topic{}
	}
}

func (g *grouping) add(o *Observation, kind model.LessonKind, keys []string) {
	for _, place := range []func(*Observation, topic) bool{g.join, g.wait} {
		for _, key := range keys {
			if place(o, topic{kind: kind, key: key}) {
				return
			}
		}
	}
}

// join puts an observation in the group of a topic, if there is one.
func (g *grouping) join(o *Observation, t topic) bool {
	home := g.founded[t]
	if home == nil {
		return false
	}
	g.taken[o] = true
	if !o.isSaid() {
		home.members = append(home.members, o)
		return true
	}
	// A message counts once, however many of its sentences fit.
	if slices.Contains(g.heardIn[o.message()], home) {
		return true
	}
	g.heardIn[o.message()] = append(g.heardIn[o.message()], home)
	home.members = append(home.members, o)
	for word := range strings.FieldsSeq(o.Key) {
		home.words[word]++
	}
	return true
}

// wait notes that an observation has a topic, and reports whether that founded a group.
func (g *grouping) wait(o *Observation, t topic) bool {
	members := append(slices.DeleteFunc(g.waiting[t], func(m *Observation) bool { return g.taken[m] || m == o }), o)
	g.waiting[t] = members
	if sessionsIn(members) < fewestSessions {
		return false
	}
	g.found(t, members)
	return true
}

func (g *grouping) found(t topic, members []*Observation) {
	var home *group
	var shared []string
	switch {
	case t.kind == model.RepeatedRequest:
		shared = sharedTopics(members)
		home = cmp.Or(g.alreadyHearing(members), g.alreadySaying(shared))
	case members[0].Fault == missingModule && members[0].Right == "": // modules go missing together, for one cause
		shared = []string{string(missingModule)}
		home = g.founded[topic{kind: t.kind, key: shared[0]}]
	}
	if home == nil {
		home = &group{topic: t, words: map[string]int{}}
		g.groups = append(g.groups, home)
		for word := range strings.FieldsSeq(t.key) {
			g.saying[word] = append(g.saying[word], home)
		}
	}
	g.founded[t] = home
	for _, key := range shared {
		same := topic{kind: t.kind, key: key}
		g.founded[same] = cmp.Or(g.founded[same], home)
	}
	for _, m := range members {
		g.join(m, t)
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

// alreadyHearing returns the group that has other sentences of all the same messages, as of a pasted prompt, or nil.
func (g *grouping) alreadyHearing(said []*Observation) *group {
	for _, known := range g.heardIn[said[0].message()] {
		if !slices.ContainsFunc(said, func(o *Observation) bool { return !slices.Contains(g.heardIn[o.message()], known) }) {
			return known
		}
	}
	return nil
}

// alreadySaying returns a group that mostly has the words of one of some new topics too, or nil.
func (g *grouping) alreadySaying(keys []string) *group {
	for _, key := range keys {
		words := strings.Fields(key)
		for _, word := range words {
			for _, known := range g.saying[word] {
				if len(words) > 1 && !slices.ContainsFunc(words, known.seldomSays) {
					return known
				}
			}
		}
	}
	return nil
}

func (g *group) seldomSays(word string) bool { return 2*g.words[word] < len(g.members) }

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

// focus returns how much of what was said, on average, is routine or the group's usual words.
func (g *group) focus() (mean float64) {
	for _, m := range g.members {
		words := strings.Fields(m.Key)
		for _, word := range words {
			if !g.seldomSays(word) || chores[word] {
				mean += 1 / float64(len(words)*len(g.members))
			}
		}
	}
	return mean
}

// mostTypical returns what was said with the most of the group's usual words, and the fewest others.
// A request that is mostly typed the same is returned whole.
func (g *group) mostTypical(kind model.LessonKind) (best string) {
	whole, sessions := g.commonest(func(o *Observation) string { return o.Text })
	if kind == model.RepeatedRequest && 2*sessions > sessionsIn(g.members) {
		return opener.ReplaceAllString(whole, "")
	}
	most := math.MinInt
	for _, m := range g.members {
		score := 0
		for word := range strings.FieldsSeq(m.Key) {
			score += 3*g.words[word] - len(g.members) - 1
		}
		if m.Kind == kind && (score > most || score == most && len(m.Form) < len(best)) {
			best, most = m.Form, score
		}
	}
	return best
}

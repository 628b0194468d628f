package guard

import (
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// patterns is what remains to be matched of doublestar patterns, name by name, so that one walk serves them all.
type patterns [][]string

var innermostBraces = regexp.MustCompile(`^(.*)\{([^{}]*)\}(.*)$`)

func compile(globs ...string) (all patterns) {
	for _, glob := range globs {
		parts := innermostBraces.FindStringSubmatch(glob)
		if parts == nil {
			all = append(all, strings.Split(strings.TrimSuffix(strings.ToLower(glob), "/**"), "/"))
			continue
		}
		for choice := range strings.SplitSeq(parts[2], ",") {
			all = append(all, compile(parts[1]+choice+parts[3])...)
		}
	}
	return all
}

// step matches one name. It returns what remains for the names below it, or whole if a pattern ends with it.
// A ** passes over the name only with deep. Letter case is ignored, as some file systems do.
func (ps patterns) step(name string, deep bool) (rest patterns, whole bool) {
	name = strings.ToLower(name)
	for _, p := range ps {
		if p[0] == "**" && len(p) > 1 {
			if deep {
				rest = append(rest, p)
			}
			p = p[1:]
		}
		if p[0] != name && (isLiteral(p[0]) || !doublestar.MatchUnvalidated(p[0], name)) {
			continue
		}
		if len(p) == 1 {
			return nil, true
		}
		rest = append(rest, p[1:])
	}
	return rest, false
}

// match steps through a relative path. It reports whether a pattern ends on the way, and otherwise whether one
// spells out the path's last name and goes on below it.
func (ps patterns) match(path string) (whole, partly bool) {
	for name := range strings.SplitSeq(path, "/") {
		spelt, _ := ps.step(name, false)
		partly = len(spelt) > 0
		if ps, whole = ps.step(name, true); whole {
			return true, false
		}
	}
	return false, partly
}

func isLiteral(pattern string) bool { return !strings.ContainsAny(pattern, `*?[\`) }

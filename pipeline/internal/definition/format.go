package definition

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Kind is what a host takes a file for.
type Kind string

// The kinds of definition.
const (
	Agent   Kind = "agent"
	Skill   Kind = "skill"
	Command Kind = "command"
)

// Format is one host's way of reading one kind of file.
type Format struct {
	// Host is the id of the host, or "" for a format that many share.
	Host string
	Kind Kind
	// Paths are globs in lower case, from the root or from ~.
	Paths []string
	// Rank orders a host's agents of one name: the highest answers to it.
	Rank int

	Syntax   Syntax
	Required []string
	Fields   []Field
	// OfPlugin marks agents whose names are their plugin's own, and that load without frontmatter that does not parse.
	OfPlugin bool
	// Incidental marks a place for other Markdown, where a file is a definition only if it looks like one.
	Incidental bool
	// Misplaced says why no file of this format loads.
	Misplaced string
}

// The ranks of agents: a project's hides the user's, which hides a plugin's or a built-in one.
const (
	PersonalRank = iota + 1
	ProjectRank
)

// Syntax is how a file's text is read.
type Syntax int

// The syntaxes.
const (
	// YAML is frontmatter in YAML, above plain text.
	YAML Syntax = iota
	// KeyLines is frontmatter of which only unindented "key: value" lines count.
	KeyLines
	// Forgiving is Claude Code's. It mends some YAML, and puts arguments, files and commands' output into a skill.
	Forgiving
	// Portable is for a skill that any host may read. It must be valid to the strictest, and may do what any allows.
	Portable
)

// Field is what some keys of the frontmatter mean.
type Field struct {
	keys    []string
	meaning Meaning
}

// As returns the field in which each of the keys has this meaning.
func As(meaning Meaning, keys ...string) Field { return Field{keys, meaning} }

// Formats lists formats. The first whose Paths match a file reads it.
type Formats []Format

// Of returns the format in which a host reads the file at name, or nil if none takes it for a definition.
func (formats Formats) Of(name string) *Format {
	name = strings.ToLower(name) // as on a file system that ignores case
	if !strings.HasSuffix(name, ".md") {
		return nil
	}
	matches := func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) }
	for i := range formats {
		if slices.ContainsFunc(formats[i].Paths, matches) {
			return &formats[i]
		}
	}
	return nil
}

// descriptive lists the keys that only describe a definition or set its cost, in lower case and without - and _.
var descriptive = strings.Fields(`
	name description argumenthint arguments license licence compatibility metadata version effort color
	thinking fallbackthinkinglevels defaultprogress interactive
	title displayname shortdescription summary id slug icon emoji language lang locale type status
	level author authors maintainer maintainers owner owners contributors credits copyright contact team organization
	createdby improvedby
	homepage website url repository repo source sourcerepo sourceurl origin docs documentation references changelog
	tags keywords category categories topics domain audience difficulty complexity platforms triggers
	date dateadded created createdat updated updatedat modified lastupdated lastmodified lastreviewed deprecated
	note notes comment example examples usage related relatedskills seealso`)

// readOnly lists the tools that only read local files, in lower case.
var readOnly = []string{"read", "search", "grep", "glob", "find", "ls"}

// toolAliases maps a tool's earlier name to its present one.
var toolAliases = map[string]string{"Task": "Agent"}

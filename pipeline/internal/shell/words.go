package shell

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"
)

// unknown stands in a word for a part that only running the command would tell.
const unknown = "$…"

func known(word string) bool { return !strings.Contains(word, unknown) }

// words expands quotes, braces, ~ and globs as the shell would now.
func (s *script) words(words ...*syntax.Word) (fields []string) {
	config := &expand.Config{Env: expand.FuncEnviron(s.variable), ReadDir2: s.readDir}
	for _, word := range words {
		s.checkGlob(word)
		for field, err := range expand.FieldsSeq(config, &syntax.Word{Parts: s.literal(word.Parts)}) {
			if err != nil {
				s.park("a word cannot be expanded: %v", err)
			}
			if err != nil || !s.step(1+len(field)/256) {
				break
			}
			if strings.HasPrefix(field, "-") && strings.IndexAny(word.Lit(), "*?[") == 0 {
				s.park("%s matches the file %s, which would pass for a flag; start it with ./", word.Lit(), field)
			}
			fields = append(fields, field)
		}
	}
	return fields
}

// checkGlob doubts a glob that may match a file which the same command writes first.
func (s *script) checkGlob(word *syntax.Word) {
	isGlob := slices.ContainsFunc(word.Parts, func(part syntax.WordPart) bool {
		lit, ok := part.(*syntax.Lit)
		return ok && pattern.HasMeta(lit.Value, 0)
	})
	if !isGlob || len(s.files.written) == 0 || !s.step(len(s.files.written)) {
		return
	}
	glob := s.files.resolve(s.files.Env.Expand(word.Lit()))
	for _, path := range s.files.written {
		if matches, err := doublestar.Match(glob, path); matches || err != nil || word.Lit() == "" {
			s.doubt("a glob may match %s, which the same command writes; use two commands", s.files.short(path))
		}
	}
}

// plainEscapes matches the text of a $'…' that we expand as bash does. A NUL, for one, would cut the word short.
var plainEscapes = regexp.MustCompile(
	`^(?:[^\\]|\\[abeEfnrtv\\'"?]|\\x(?:0[1-9a-fA-F]|[1-9a-fA-F][[:xdigit:]])|\\(?:0[1-7]|1[0-7])[0-7])*$`)

// literal returns parts with unknown in place of each that is not literal, whose commands it judges.
func (s *script) literal(parts []syntax.WordPart) []syntax.WordPart {
	kept := make([]syntax.WordPart, len(parts))
	for i, part := range parts {
		kept[i] = part
		switch p := part.(type) {
		case *syntax.Lit:
			continue
		case *syntax.SglQuoted:
			if p.Dollar && !plainEscapes.MatchString(p.Value) {
				s.park("%.60s has an escape that shells read differently; write the character out", source(p))
			}
			continue
		case *syntax.DblQuoted:
			kept[i] = &syntax.DblQuoted{Parts: s.literal(p.Parts)}
			continue
		case *syntax.ParamExp:
			if p.Param != nil && s.variable(p.Param.Value) != "" && strings.Trim(source(p), "${}") == p.Param.Value {
				continue
			}
		}
		if s.doubted == "" {
			s.doubt("%.60s is not literal; write its value out", source(part))
		}
		s.inside(part)
		kept[i] = &syntax.Lit{Value: unknown}
	}
	return kept
}

func source(node syntax.Node) string {
	var text strings.Builder
	_ = syntax.NewPrinter().Print(&text, node) // it fails only on kinds of node that are no part of a word
	return text.String()
}

// variable returns a value that is known without running anything, or "".
func (s *script) variable(name string) string {
	switch {
	case name == "HOME":
		return s.files.Env("HOME")
	case name == "PWD":
		return s.files.dir
	case name == "?":
		return "0" // any status is as harmless as another
	case strings.HasPrefix(name, "HOME "): // how expand asks for ~name
		s.park("~%s is not expanded; write the path out", name[len("HOME "):])
		return "/" + unknown
	}
	return s.loops[name]
}

func (s *script) readDir(dir string) ([]fs.DirEntry, error) {
	if !s.step(1) {
		return nil, nil
	}
	entries, err := os.ReadDir(dir)
	s.step(len(entries) / 8)
	return entries, err
}

package definition

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/refine-tui/refine-tui/model"
)

// The warnings about a definition that may not work as its author means.
const (
	notPortable     model.Rule = "not-portable"
	takenAsArgument model.Rule = "taken-as-argument"
	unknownKey      model.Rule = "unknown-key"
)

// The limits of the Agent Skills specification, and of Claude Code's list of skills, in characters.
const (
	maxName        = 64
	maxDescription = 1024
	maxListing     = 1536
)

var (
	portableName = regexp.MustCompile(`^[a-z0-9]+(?:-[a-z0-9]+)*$`)
	readByCodex  = regexp.MustCompile(`(?:^|/)\.(?:agents|codex)/skills/`)
)

// Pitfalls returns why a valid definition will not load everywhere, or not be chosen when its author means it to be.
func (d Definition) Pitfalls() (found []model.Finding) {
	if !d.Loads() || d.IsNotes() {
		return nil
	}
	add := func(rule model.Rule, key, format string, args ...any) {
		found = append(found, model.Finding{Rule: rule, Line: d.Line(key), Detail: fmt.Sprintf(format, args...)})
	}
	for _, key := range []string{"description", "when_to_use"} {
		if d.cutAtHash(key) {
			add(model.DescriptionCut, key, "YAML ends the %s at “ #”, so a model never sees the rest; put it in quotes", key)
		}
	}
	if !d.front.present && len(yamlSyntax(strings.TrimSpace(d.text)).values) > 0 {
		add(model.NotLoaded, "", "its frontmatter is taken for text, since it does not start the file; remove the space above it")
	}
	file := path.Base(d.Path)
	if d.Format.Kind != Skill || !strings.EqualFold(file, "SKILL.md") {
		return found
	}
	if file != "SKILL.md" {
		add(model.NotLoaded, "", "%s does not load everywhere: hosts look for SKILL.md, in those capitals", file)
	}
	if readByCodex.MatchString(d.Path) && (d.marked || !utf8.ValidString(d.text)) {
		add(model.NotLoaded, "", "Codex does not load it, for the way it is saved; save it as UTF-8 with no byte-order mark")
	}
	length := utf8.RuneCountInString(d.Description())
	if d.Format.Syntax != Forgiving && length > maxDescription {
		add(model.NotLoaded, "description", "it does not load everywhere: its description is over %d characters", maxDescription)
	} else if length+utf8.RuneCountInString(d.front.text("when_to_use")) > maxListing {
		add(model.DescriptionCut, "description", "Claude Code shows a model only %d characters of description and when_to_use", maxListing)
	}
	if name, folder := d.Name(), path.Base(path.Dir(d.Path)); strings.Contains("/"+d.Path, "/.agents/skills/") {
		if !portableName.MatchString(name) || len(name) > maxName {
			add(model.NotLoaded, "name", "it does not load everywhere: the name “%s” must be at most %d lower-case letters, digits and single hyphens", name, maxName)
		} else if name != folder {
			add(model.NotLoaded, "name", "it does not load everywhere: the name “%s” must be that of its folder, %s", name, folder)
		}
	}
	return found
}

// strayHash finds a # that starts a comment but does not look meant to: a comment stands apart, or follows a sentence.
var strayHash = regexp.MustCompile(`\S[ \t]+#\S|[^\s.!?] #`)

// cutAtHash reports whether YAML takes the end of a key's text for a comment.
func (d Definition) cutAtHash(key string) bool {
	v := d.front.values[key]
	if _, isPlain := v.data.(plain); isPlain || v.line == 0 || d.front.forgiven {
		return false
	}
	lines := strings.Split(d.front.source, "\n")
	lines = lines[min(v.line-2, len(lines)-1):]
	if next := slices.IndexFunc(lines[1:], keyLine.MatchString); next >= 0 {
		lines = lines[:next+1]
	}
	written, isKey := strings.CutPrefix(strings.Join(lines, "\n"), key+":")
	start := strings.TrimSpace(written)
	return isKey && strings.IndexAny(start, `"'|>`) != 0 && strayHash.MatchString(key+written)
}

// Warnings returns what a reviewer should hear of after, and need not have heard of before.
func Warnings(before, after Definition) []model.Finding {
	if !after.Loads() || after.IsNotes() {
		return nil
	}
	known := before.Pitfalls()
	found := slices.DeleteFunc(after.Pitfalls(), func(f model.Finding) bool {
		return slices.ContainsFunc(known, func(k model.Finding) bool { return k.Detail == f.Detail })
	})
	if after.Misplaced != "" && (!before.Exists || before.IsNotes()) {
		found = append(found, model.Finding{Rule: model.NotLoaded, Detail: "it will not load: " + after.Misplaced})
	}
	if after.front.fault != "" && after.front.forgiven && before.front.fault == "" && after.Format.Kind == Skill {
		detail := after.front.fault + ". Claude Code forgives that, and other hosts may not; put the value in quotes, and indent with spaces"
		found = append(found, model.Finding{Rule: notPortable, Detail: detail, Line: after.front.faultLine})
	}
	return slices.Concat(found, strayArgument(before, after), unknownKeys(before, after))
}

// numbered is an argument by its number, with the rest of the price that it may be. A backslash escapes it.
var numbered = regexp.MustCompile(`(?:^|[^\\])(\$\d+)\b((?:[.,]\d+)*)`)

// strayArgument finds the first new $1 or $2.50 in a skill that shows no sign of taking arguments.
// In a command $1 is most likely meant, and only a price counts.
func strayArgument(before, after Definition) []model.Finding {
	takesArguments := after.Line("argument-hint") > 0 || after.Line("arguments") > 0 || strings.Contains(after.text, "$ARGUMENTS")
	if after.Format.Syntax != Forgiving || after.Format.Kind == Agent || takesArguments {
		return nil
	}
	had := map[string]bool{}
	for _, m := range numbered.FindAllStringSubmatch(before.text, -1) {
		had[m[1]+m[2]] = true
	}
	body, firstLine := after.body()
	for _, m := range numbered.FindAllStringSubmatchIndex(body, -1) {
		if written := body[m[2]:m[5]]; !had[written] && (after.Format.Kind == Skill || len(written) > len("$1")) {
			detail := fmt.Sprintf("Claude Code puts an argument in place of %s; write \\%s, or add an argument-hint if you mean it",
				body[m[2]:m[3]], written)
			return []model.Finding{{Rule: takenAsArgument, Detail: detail, Line: firstLine - 1 + lineAt(body, m[2])}}
		}
	}
	return nil
}

// unknownKeys warns of each change to a key that we do not know, since a host may have given it a meaning.
func unknownKeys(before, after Definition) (found []model.Finding) {
	keys := slices.Concat(slices.Collect(maps.Keys(before.front.values)), slices.Collect(maps.Keys(after.front.values)))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		was, had := before.front.values[key]
		now, has := after.front.values[key]
		if had == has && canonical(was.data) == canonical(now.data) || after.Format.knows(key) {
			continue
		}
		f := model.Finding{Rule: unknownKey, Line: now.line}
		verb := "sets"
		if !has {
			verb, f.OldLine = "removes", was.line
		}
		f.Detail = fmt.Sprintf("%s “%s”, a key that the gate does not know in this %s; it may give an agent more power",
			verb, key, after.Format.Kind)
		found = append(found, f)
	}
	return found
}

func (f *Format) knows(key string) bool {
	return isDescriptive(key) || slices.ContainsFunc(f.Fields, func(known Field) bool { return slices.Contains(known.keys, key) })
}

func isDescriptive(key string) bool {
	return slices.Contains(descriptive, strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(key, "-", ""), "_", "")))
}

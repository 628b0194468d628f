package settings

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// examples shows how each key is written.
var examples = map[string]string{
	"theme": `"dark"`, "surface": `["docs/skills"]`, "capture.keep_days": "14", "hook.guard_surface": "true",
	"recheck.expire_days": "90", "mouse": "true", "own_edits": "true",
	"dossier": `"~/notes/refine"`, "model.name": `"qwen3"`, "model.base_url": `"http://localhost:11434/v1"`,
	"model.api_key_env": `"OPENAI_API_KEY"`, "model.timeout": `"15m"`, "model.max_steps": "100",
	"trusted_users": `["operator"]`, "notify": `["notify-send", "refine-tui"]`, "skills": `["~/catalog/shared/skills"]`,
	"model.backend": `"claude"`, "catalog.repo": `"acme/skills"`, "catalog.dir": `"~/catalog"`, "catalog.base": `"main"`,
	"channels.cwd": `"~/src/shop"`, "channels.allow_write": `["~/scratch"]`, "channels.allow_read": `["~/notes"]`,
	"channels.exclude": `["secrets"]`, "channels.skills": `["~/catalog/channels/dev/skills"]`, "channels.always_skills": `["style"]`,
	"channels.allow_domains": `["*.example.com"]`, "channels.github_repos": `["acme/*"]`, "channels.unattended": "true",
	"channels.run_shell": "true", "shell.timeout": `"5m"`, "shell.card_timeout": `"15m"`,
}

// badValue is the error of an UnmarshalText. Unless the value is a string, the decoder gives no other kind a line.
func badValue(text []byte, format string, args ...any) error {
	return unstable.NewParserError(text, format, args...)
}

// explain puts the decoder's error in the user's terms, with its line.
func explain(file, text string, err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		key := unknown.Errors[0].Key()
		return fmt.Errorf("%s:%d: there is no setting “%s”%s", file, line, strings.Join(key, "."), suggestion(key))
	}
	wrong, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fmt.Errorf("%s: %w", file, err)
	}
	line, column := wrong.Position()
	if cause := strayCharacter(text, line, column); cause != "" {
		return fmt.Errorf("%s:%d: %s", file, line, cause)
	}
	cause, key := strings.TrimPrefix(wrong.Error(), "toml: "), strings.Join(wrong.Key(), ".")
	kind := key
	if parts := wrong.Key(); len(parts) == 3 && parts[0] == "channels" {
		kind = "channels." + parts[2] // one example serves every channel
	}
	if example, known := examples[kind]; known && strings.HasPrefix(cause, "cannot decode") {
		cause = fmt.Sprintf("%s has the wrong type; write it like %s = %s", key, key, example)
	}
	return fmt.Errorf("%s:%d: %s", file, line, cause)
}

// strayCharacter names the character at a place if it is one that pasting brings in. The decoder blames its first byte.
func strayCharacter(text string, line, column int) string {
	lines := strings.Split(text, "\n")
	if line < 1 || line > len(lines) || column < 1 || column > len(lines[line-1]) {
		return ""
	}
	switch r, _ := utf8.DecodeRuneInString(lines[line-1][column-1:]); {
	case r < utf8.RuneSelf || r == utf8.RuneError:
		return ""
	case r == '\u00a0' || r == '\u202f':
		return fmt.Sprintf("there is a no-break space (%U) here; type an ordinary space in its place", r)
	case unicode.IsSpace(r) || unicode.Is(unicode.Cf, r):
		return fmt.Sprintf("there is an invisible character (%U) here; delete it", r)
	case unicode.In(r, unicode.Pi, unicode.Pf):
		return fmt.Sprintf("there is a curly quote (%c) here; type a straight one in its place", r)
	default:
		return fmt.Sprintf("the character %c (%U) can stand only between quotes", r, r)
	}
}

// suggestion offers the key that was likely meant: one that is spelt nearly the same, or that belongs in another table.
func suggestion(typed []string) string {
	channel, name := "NAME", strings.ToLower(typed[len(typed)-1])
	if len(typed) > 1 && strings.HasPrefix(typed[0], "chan") {
		channel = typed[1]
	}
	best, least := []string(nil), 1+max(2, len(name)/3)
	for _, key := range keysOf(reflect.TypeFor[document](), nil, channel) {
		distance := min(
			levenshtein.ComputeDistance(strings.ToLower(strings.Join(typed, ".")), strings.ToLower(strings.Join(key, "."))),
			levenshtein.ComputeDistance(name, key[len(key)-1])+1,
		)
		if strings.HasPrefix(key[len(key)-1], name+"_") && slices.Equal(key[:len(key)-1], typed[:len(typed)-1]) {
			distance = min(distance, 2) // a key that was cut short
		}
		if slices.Equal(slices.Sorted(strings.SplitSeq(name, "")), slices.Sorted(strings.SplitSeq(key[len(key)-1], ""))) {
			distance = min(distance, 1) // letters that were swapped
		}
		if distance < least {
			best, least = key, distance
		}
	}
	switch {
	case best == nil:
		return ""
	case len(best) == 1 && len(typed) > 1:
		return fmt.Sprintf("; did you mean “%s”, which goes above the first table?", best[0])
	}
	return fmt.Sprintf("; did you mean “%s”?", strings.Join(best, "."))
}

// keysOf lists the keys and tables of a type, below a table. A map is taken to have the one entry that is named.
func keysOf(t reflect.Type, table []string, entry string) (keys [][]string) {
	if t.Kind() == reflect.Map {
		key := append(slices.Clip(table), entry)
		return append(keysOf(t.Elem(), key, entry), key)
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	for _, field := range reflect.VisibleFields(t) {
		if name := field.Tag.Get("toml"); name != "" {
			key := append(slices.Clip(table), name)
			keys = append(append(keys, key), keysOf(field.Type, key, entry)...)
		}
	}
	return keys
}

// Where names a key with its file and line, for a fault that shows only when the setting is used.
func Where(file string, env Env, key string) string {
	file = File(file, env)
	content, _ := store.Read(file, store.MaxFile) // Load has reported any fault
	var parser unstable.Parser
	var table []string
	for parser.Reset([]byte(store.Decode(content.Text))); parser.NextExpression(); {
		var parts []string
		var at unstable.Range
		for part := parser.Expression().Key(); part.Next(); {
			parts, at = append(parts, string(part.Node().Data)), part.Node().Raw
		}
		if parser.Expression().Kind != unstable.KeyValue {
			table = parts
		} else if strings.HasPrefix(key+".", strings.Join(slices.Concat(table, parts), ".")+".") {
			return fmt.Sprintf("%s at %s:%d", key, file, parser.Shape(at).Start.Line)
		}
	}
	return key + " in " + file
}

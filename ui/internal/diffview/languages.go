package diffview

import (
	"path"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
)

// language says how to colour a line. Each line is read alone, so that only those on screen cost anything.
type language string

const (
	plain      language = ""
	markdown   language = "markdown"
	fenced     language = "fenced"
	shell      language = "shell"
	python     language = "python"
	javaScript language = "javascript"
	json       language = "json"
	toml       language = "toml"
	yaml       language = "yaml"
)

// languageOf goes by a file's extension, and else by the program that its first line names.
func languageOf(name, shebang string) language {
	switch strings.ToLower(path.Ext(name)) {
	case ".md", ".mdc", ".mdx", ".markdown":
		return markdown
	case ".sh", ".bash", ".zsh":
		return shell
	case ".py", ".star", ".bzl", ".rules": // Codex's rules are Starlark, which is spelt like Python
		return python
	case ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx":
		return javaScript
	case ".json", ".jsonc", ".jsonl":
		return json
	case ".toml":
		return toml
	case ".yaml", ".yml":
		return yaml
	}
	for word := range strings.FieldsSeq(shebang) {
		switch strings.TrimRight(path.Base(word), "0123456789.") {
		case "sh", "bash", "zsh", "dash", "ksh":
			return shell
		case "python", "uv":
			return python
		case "node", "deno", "bun", "tsx", "ts-node":
			return javaScript
		}
	}
	return plain
}

// lexers holds a lexer for each language, made when its first line is drawn.
// Chroma's own would add their load time to every command.
var lexers = sync.OnceValue(func() map[language]chroma.Lexer {
	all := map[language]chroma.Lexer{}
	for name, rules := range grammars() {
		all[name] = chroma.Coalesce(chroma.MustNewLexer(&chroma.Config{}, func() chroma.Rules {
			return chroma.Rules{"root": rules}
		}))
	}
	return all
})

func grammars() map[language][]chroma.Rule {
	rule := func(pattern string, emit chroma.Emitter) chroma.Rule {
		return chroma.Rule{Pattern: pattern, Type: emit}
	}
	keywords := func(words string) chroma.Rule {
		return rule(`(?<![-./])\b(?:`+strings.ReplaceAll(words, " ", "|")+`)(?![-\w])`, chroma.Keyword)
	}
	const quoted = `"(?:[^"\\]|\\.)*"`
	text := rule(quoted+`|'(?:[^'\\]|\\.)*'`, chroma.String)
	literal := rule(quoted+`|(?<!\w)'[^']*'`, chroma.String)
	comment := rule(`(?<=^|\s)#.*`, chroma.Comment)
	rest := rule(`\w+| +|\\?.`, chroma.Text)

	return map[language][]chroma.Rule{
		markdown: {
			rule(`^#{1,6} .*`, chroma.GenericHeading),
			rule(`^ *(?:[-*+>]|\d+[.)]) `, chroma.Keyword),
			rule("``.+?``|`[^`]+`", chroma.String),
			rule(`\*\*[^*]+\*\*`, chroma.GenericStrong),
			rule(`\*[^* ][^*]*\*`, chroma.GenericEmph),
			rule(`\[[^\][]*\]\([^ )]*\)|https?://[^ )>]+`, chroma.NameTag),
			rule(`<!--.*?(?:-->|$)`, chroma.Keyword),
			rule("(?:[^`*[<h]|h(?!ttp))+|.", chroma.Text),
		},
		fenced: {
			rule("^ *(?:```|~~~).*|(?<=^| )(?:#|//) .*", chroma.Comment),
			rule(quoted+`|'[^']*'`, chroma.Keyword),
			rule(`[^"'#/]+|.`, chroma.String),
		},
		shell: {
			comment,
			rule(quoted+`|'[^']*'`, chroma.String),
			rule(`\$(?:\{[^{}]*\}|\w+|[@*#?!$])`, chroma.NameTag),
			rule("\\$\\(|[|&;<>`]+", chroma.Keyword),
			keywords("if then elif else fi for in while until do done case esac function return exit " +
				"export local readonly set source eval exec trap"),
			rest,
		},
		python: {
			rule(`#.*`, chroma.Comment),
			rule(`""".*?(?:"""|$)|'''.*?(?:'''|$)`, chroma.String),
			text,
			rule(`^ *@[\w.]+|(?<=\b(?:def|class) )\w+`, chroma.NameTag),
			keywords("and as assert async await break class continue def del elif else except finally for from global " +
				"if import in is lambda load not or pass raise return try while with yield True False None"),
			rest,
		},
		javaScript: {
			rule(`(?<=^|\s)//.*|^#!.*|/\*.*?(?:\*/|$)`, chroma.Comment),
			text,
			rule("`(?:[^`\\\\]|\\\\.)*`", chroma.String),
			rule(`(?<=\b(?:function|class|interface) )\w+`, chroma.NameTag),
			keywords("as async await break case catch class const continue default delete do else enum export extends " +
				"finally for from function if import in instanceof interface let new of return switch throw try type " +
				"typeof var while yield true false null undefined"),
			rest,
		},
		json: {
			rule(quoted+`(?= *:)`, chroma.Keyword),
			rule(quoted, chroma.String),
			rule(`//.*`, chroma.Comment),
			rule(`\b(?:true|false|null|\d+)\b`, chroma.NameTag),
			rest,
		},
		toml: {
			comment,
			rule(`^ *\[\[?[\w"'][^,=]*\](?= *(?:#|$))`, chroma.GenericHeading),
			rule(`(?<![\w.-])[\w.-]+(?= *=)`, chroma.Keyword),
			literal,
			rule(`\b(?:true|false|\d+)\b`, chroma.NameTag),
			rest,
		},
		yaml: {
			rule(`^---$`, chroma.Comment),
			comment,
			rule(`^ *(?:- +)?[\w.-]+:(?= |$)|^ *- `, chroma.Keyword),
			literal,
			rest,
		},
	}
}

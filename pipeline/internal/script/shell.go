package script

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var (
	interpreter = regexp.MustCompile(`^(?:\.|source|(?:ba|z|da|k|fi)?sh|pwsh|powershell|python[\d.]*|py|node|tsx|ts-node|deno|bun|ruby|perl|php|lua|uvx?)(?:\.exe)?$`)
	inlineCode  = regexp.MustCompile(`^-[a-z]*c$|^--eval$`)
	// wrappers run a command that follows among their arguments.
	wrappers = strings.Fields("env exec command nohup nice time timeout sudo xargs npx bunx pnpm yarn poetry pipenv pipx mise direnv cmd")
	// wrapperWord is a word of the wrapper's own: an option, a variable, a duration or a verb.
	wrapperWord = regexp.MustCompile(`^-|^\w+=|^[\d.]+[smh]?$|^(?:run|exec|dlx|/c)$`)
	// variable stands for a part of a word that only running the command would tell.
	variable = regexp.MustCompile(`^.*\$\{(\w*)\}[^/]*/`)
)

// InShell returns the references of a shell command or script.
func InShell(text string) []Reference {
	s := &shell{values: map[string]string{}}
	s.read(text, 0)
	return s.found
}

type shell struct {
	found  []Reference
	values map[string]string
	// folder is where the last cd went.
	folder string
}

func (s *shell) read(text string, depth int) {
	file, err := syntax.NewParser().Parse(strings.NewReader(strings.ReplaceAll(text, "\r\n", "\n")), "")
	if err != nil {
		// A pattern of an allow rule need not be a whole command, and a shell runs the lines before a faulty one.
		for line := range strings.Lines(strings.NewReplacer(`"`, "", "'", "").Replace(text)) {
			s.call(strings.Fields(line), depth)
		}
		return
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Assign:
			if node.Name != nil && node.Value != nil {
				s.values[node.Name.Value] = s.spell(node.Value.Parts)
			}
		case *syntax.WordIter:
			if len(node.Items) > 0 {
				s.values[node.Name.Value] = s.spell(node.Items[0].Parts)
			}
		case *syntax.CallExpr:
			words := make([]string, len(node.Args))
			for i, word := range node.Args {
				words[i] = s.spell(word.Parts)
			}
			s.call(words, depth)
		}
		return true
	})
}

// spell returns a word without its quotes, and with ${NAME} or ${} for what is not known.
func (s *shell) spell(parts []syntax.WordPart) string {
	const longest = 4096 // a variable that is set to itself twice doubles
	var word strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			word.WriteString(strings.ReplaceAll(part.Value, `\ `, " "))
		case *syntax.SglQuoted:
			word.WriteString(part.Value)
		case *syntax.DblQuoted:
			word.WriteString(s.spell(part.Parts))
		case *syntax.ParamExp:
			if part.Param == nil {
				continue
			}
			if value := s.values[part.Param.Value]; value != "" && len(value) < longest {
				word.WriteString(value)
			} else {
				word.WriteString("${" + part.Param.Value + "}")
			}
		default:
			word.WriteString("${}")
		}
	}
	return word.String()
}

// call notes what one command runs. Its other arguments are only data.
func (s *shell) call(words []string, depth int) {
	if len(words) == 0 {
		return
	}
	program, args := path.Base(words[0]), words[1:]
	if strings.Contains(words[0], "/") {
		s.note(words[0])
	}
	switch {
	case program == "cd" && len(args) > 0:
		s.folder = args[len(args)-1]
	case interpreter.MatchString(program) || strings.HasPrefix(program, "${"):
		s.interpret(args, depth)
	case slices.Contains(wrappers, program):
		if i := slices.IndexFunc(args, func(word string) bool { return !wrapperWord.MatchString(word) }); i >= 0 {
			s.call(args[i:], depth)
		}
	case slices.Contains([]string{"awk", "jq", "sed", "make"}, program):
		if i := slices.Index(args, "-f"); i >= 0 && i+1 < len(args) {
			s.note(args[i+1])
		}
	}
}

// interpret notes the script among an interpreter's arguments, and what its options load before that.
func (s *shell) interpret(args []string, depth int) {
	const deepest = 4
	for i, arg := range args {
		previous := args[max(i-1, 0)]
		switch {
		case strings.HasPrefix(arg, "-"):
			if _, value, _ := strings.Cut(arg, "="); Named(value) {
				s.note(value)
			}
		case previous == "-m":
			s.found = append(s.found, pythonModule(Anywhere, arg+".__main__")...)
			return
		case inlineCode.MatchString(previous):
			if depth < deepest {
				s.read(arg, depth+1)
			}
			s.found = append(s.found, inModule(arg)...)
			return
		case previous == "--directory":
			s.folder = arg
		case interpreter.MatchString(arg):
		case Named(arg) || strings.Contains(arg, "/") || i == 0 && arg != "run":
			s.note(arg)
			if !strings.HasPrefix(previous, "--") && previous != "-r" {
				return
			}
		case !strings.HasPrefix(previous, "-") && arg != "run":
			return // a tool, such as ruff in "uv run ruff"
		}
	}
}

func (s *shell) note(word string) {
	r := referenceTo(word)
	if r.Path == "" || strings.Contains(r.Path, "$") {
		return
	}
	s.found = append(s.found, r)
	if r.From == Anywhere && s.folder != "" {
		s.found = append(s.found, referenceTo(s.folder+"/"+word))
	}
}

func referenceTo(word string) Reference {
	word = strings.ReplaceAll(word, "{baseDir}", "${}")
	if rest, ok := strings.CutPrefix(word, "~/"); ok {
		return Reference{Home, rest}
	}
	m := variable.FindStringSubmatch(word)
	switch {
	case m == nil && path.IsAbs(word):
		return Reference{Machine, word}
	case m == nil:
		return Reference{Anywhere, word}
	case m[1] == "HOME":
		return Reference{Home, word[len(m[0]):]}
	case strings.HasSuffix(m[1], "PROJECT_DIR"):
		return Reference{Project, word[len(m[0]):]}
	}
	return Reference{Nearby, word[len(m[0]):]}
}

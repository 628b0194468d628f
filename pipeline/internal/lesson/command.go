package lesson

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// command is one program and its arguments, without quotes and redirections.
type command struct {
	env, words []string
}

// parsers spares each command line the making of a parser, whose buffers are most of the memory that parsing takes.
var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// commandsIn returns the commands of a command line in order, less those that only make an argument.
func commandsIn(line string) (all []command) {
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	file, err := parser.Parse(strings.NewReader(line), "")
	if err != nil {
		first, _, _ := strings.Cut(strings.TrimSpace(line), "\n")
		if words := strings.Fields(first); len(words) > 0 {
			return []command{{words: words}}
		}
		return nil
	}
	source := func(n syntax.Node) string {
		end := min(int(n.End().Offset()), len(line))
		return line[min(int(n.Pos().Offset()), end):end]
	}
	syntax.Walk(file, func(n syntax.Node) bool {
		call, ok := n.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 {
			return true
		}
		var c command
		for _, assign := range call.Assigns {
			c.env = append(c.env, source(assign))
		}
		for _, arg := range call.Args {
			c.words = append(c.words, strings.Trim(source(arg), `"'`))
		}
		all = append(all, c)
		return false
	})
	return all
}

// commandLines holds the lines of a turn that were parsed, since each failure is compared with the steps after it.
type commandLines map[string][]command

func (known commandLines) commandsIn(line string) []command {
	all, ok := known[line]
	if !ok {
		all = commandsIn(line)
		known[line] = all
	}
	return all
}

// mainCommand returns the last command that does more than look, or else the first that is no cd.
func mainCommand(all []command) (command, bool) {
	for _, c := range slices.Backward(all) {
		if !c.isLook() && !c.showsGit() {
			return c, true
		}
	}
	for _, c := range all {
		if c.program() != "cd" {
			return c, true
		}
	}
	return command{}, false
}

func (c command) program() string { return path.Base(c.words[0]) }

const (
	looks = " cd pwd grep egrep rg test [ diff cmp ls cat head tail wc find stat file which type pgrep pkill lsof echo printf" +
		" sleep man sort uniq cut tr tee sed awk jq true xargs "
	fileChores = " rm cp mv mkdir touch chmod ln kill "
	// groups are subcommands that have subcommands of their own.
	groups = " run exec pr issue repo release workflow compose mod tool stash worktree pip "
)

// isLook reports whether a command only shows, trims or asks something, so that a failure is an answer.
func (c command) isLook() bool { return isOneOf(c.program(), looks) || c.isProbe() }

func (c command) showsGit() bool {
	return c.program() == "git" && isOneOf(strings.TrimPrefix(c.operation(), "git "), " status diff log show ")
}

// isProbe reports whether a command asks if a program is there, or how to use it.
func (c command) isProbe() bool {
	return isOneOf(c.program(), " which type ") || c.program() == "command" && slices.Contains(c.words, "-v") ||
		slices.Contains(c.words, "--help") || slices.Contains(c.words, "--version") || slices.Contains(c.words, "--exit-code")
}

// launchers are the ways to start another program.
const launchers = ",sudo,env,time,timeout,nohup,command,xargs,xcrun,npx,bunx,uvx,python -m,python3 -m,uv run,poetry run,pipenv run," +
	"pdm run,bundle exec,pnpm exec,npm exec,mise exec,go tool,"

// launched returns the command that launchers start, as pytest for `uv run python -m pytest`.
func (c command) launched() command {
	for n := 1; n <= 2 && n < len(c.words); n++ {
		start := strings.Join(append([]string{c.program()}, c.words[1:n]...), " ")
		if !strings.Contains(launchers, ","+start+",") {
			continue
		}
		if i := slices.IndexFunc(c.words[n:], programName.MatchString); i >= 0 && !c.isProbe() {
			return command{words: c.words[n+i:]}.launched()
		}
	}
	return c
}

var programName = regexp.MustCompile(`^[A-Za-z./][\w./-]*$`)

var subcommand = regexp.MustCompile(`^[a-z][a-z0-9:_-]*$`)

// operation returns the program and its subcommands, as in `git push` and `npm run lint`.
func (c command) operation() string {
	if c.program() == "git" && len(c.words) > 3 && isOneOf(c.words[1], " -C -c ") {
		return command{words: slices.Concat(c.words[:1], c.words[3:])}.operation()
	}
	end := 1
	if !isOneOf(c.program(), looks) && !isOneOf(c.program(), fileChores) {
		for end < min(len(c.words), 3) && subcommand.MatchString(c.words[end]) && (end == 1 || isOneOf(c.words[1], groups)) {
			end++
		}
	}
	return c.upTo(end)
}

// upTo returns the first words, with a program of the system under its bare name.
func (c command) upTo(end int) string {
	words := slices.Clone(c.words[:end])
	if path.IsAbs(words[0]) {
		words[0] = c.program()
	}
	return strings.Join(words, " ")
}

func (c command) String() string { return strings.Join(slices.Concat(c.env, c.words), " ") }

func isFlag(word string) bool { return strings.HasPrefix(word, "-") }

func without(words, others []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(others, word) })
}

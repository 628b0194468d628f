package lesson

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
)

// shellMistakes reads what a command printed. Short output counts even if the command succeeded, since a pipe hides a failure.
func (a attempt) shellMistakes() []mistake {
	if a.failed() || a.runsChecks() {
		if broken := brokenRules(a.Result, a.failed()); broken != nil {
			return broken
		}
	}
	if !a.failed() && !a.mayHideFailure() {
		return nil
	}
	r, ok := a.parse()
	if !ok {
		return nil
	}
	r.lines = edgesOf(a.Result)
	for _, line := range r.lines {
		lowered := strings.ToLower(line)
		if !hintsAtError(lowered) || sourceLine.MatchString(line) {
			continue
		}
		for _, find := range []func(line, lowered string) (mistake, bool){
			r.habit, r.missingProgram, r.missingModule, r.unknownWord, r.missingPath, r.refusedRequest,
		} {
			if m, ok := find(line, lowered); ok {
				m.message = cmp.Or(m.message, line)
				return []mistake{m}
			}
		}
	}
	return r.otherFailure()
}

// mayHideFailure spares most commands that succeeded any closer look. Long output counts if it is a program's usage.
func (a attempt) mayHideFailure() bool {
	const short = 1500
	if len(a.Result) > short {
		return strings.Contains(a.Summary, "2>&1") && saysMisuse(a.Result)
	}
	return hintsAtError(strings.ToLower(a.Result))
}

// run is a command line and the lines that it printed first and last.
type run struct {
	attempt
	commands []command
	main     command
	lines    []string
}

func (a attempt) parse() (run, bool) {
	commands := a.commandsIn(a.Summary)
	main, ok := mainCommand(commands)
	return run{attempt: a, commands: commands, main: main}, ok
}

func hintsAtError(lowered string) bool {
	return containsAny(lowered, "not ", "no ", "n't ", "unknown", "unrecogni", "unexpected", "invalid", "illegal", "missing",
		"error", "fatal", "http 4", "sed: ", "(eval):")
}

var (
	// sourceLine is a line of a diff, a search or a compiler's report, which may quote any error.
	sourceLine = regexp.MustCompile(`^(?:[+-]\s|\d+[:-]|\S+\.\w+[:-]\d+[:-]|//|#)`)
	colour     = regexp.MustCompile("\x1b\\[[0-9;]*m")
)

func plain(text string) string {
	if !strings.Contains(text, "\x1b") {
		return text
	}
	return colour.ReplaceAllString(text, "")
}

// edgesOf returns the lines with which some output starts and ends, less what the host says of the process.
func edgesOf(output string) (lines []string) {
	const kept, longest = 12, 1000
	for line := range strings.Lines(output) {
		if line = strings.TrimSpace(line); line != "" && len(line) <= longest {
			lines = append(lines, line)
		}
	}
	if len(lines) > 2*kept {
		lines = slices.Delete(lines, kept, len(lines)-kept)
	}
	for i := range lines {
		lines[i] = plain(lines[i])
	}
	return slices.DeleteFunc(lines, status.MatchString)
}

var status = regexp.MustCompile(`(?i)^(?:error: )?(?:exit (?:code|status)|(?:command|process) exited|` +
	`wall time|chunk id|output:$|original token)`)

var notInstalled = regexp.MustCompile(`command not found: (\S+)|([^\s:]+): [Cc]ommand not found$|sh: (?:\d+: )?([^\s:]+): not found$|` +
	`Command "(\S+)" not found|'(\S+)' is not recognized as|"(\S+)": executable file not found|^env: ([^\s:]+): No such file|` +
	`: No module named ([\w.]+)|^make\S*: ([\w-]+): No such file|Failed to spawn: .([\w.-]+)`)

func (r run) missingProgram(line, lowered string) (mistake, bool) {
	if !containsAny(lowered, "not found", "not recognized", "no such file", "no module", "to spawn") {
		return mistake{}, false
	}
	match := notInstalled.FindStringSubmatch(line)
	if match == nil {
		return mistake{}, false
	}
	name := cmp.Or(match[1:]...)
	// A script that was run may call the program too.
	if !strings.Contains(r.Summary, name) && r.main.isLook() {
		return mistake{}, false
	}
	m := mistake{kind: model.MissingProgram, key: name, form: name}
	for _, c := range r.commands {
		if i := slices.Index(c.words, name); i >= 0 {
			m.right = r.rightForm(c, i)
			return m, !c.isProbe()
		}
	}
	return m, true
}

var notImported = regexp.MustCompile(`(?:No module named '|[Ee]rror: Cannot find (?:module|package) '|cannot load such file -- )(@?\w[\w-]*)\S*`)

// missingModule finds code that was run without its libraries. One that is yet to be written will not be missed again.
func (r run) missingModule(line, lowered string) (mistake, bool) {
	if !containsAny(lowered, "no module", "cannot find", "cannot load") || r.main.isLook() {
		return mistake{}, false
	}
	match := notImported.FindStringSubmatch(line)
	if match == nil {
		return mistake{}, false
	}
	m := mistake{kind: model.WrongCommand, fault: missingModule, form: r.main.operation(), right: r.addedForm()}
	m.key, m.message = cmp.Or(m.right, "module "+match[1]), match[0]
	return m, true
}

// usageError matches how programs say that they lack an option, a subcommand or a target.
var usageError = regexp.MustCompile(`(?:unknown|unrecogni[sz]ed|invalid|illegal|unexpected|unsupported|no such|missing|not a valid) ` +
	`(?:\w+ )?(?:option|flag|switch|argument|(?:sub)?command|task|target|script|recipe|choice|field|phase|goal|primary|predicate)|` +
	`(?:script|task|target|recipe|command|option)\b.{0,50}(?:not found|does not exist)|no task .* found|no rule to make target|` +
	`provided but not defined|is not a \S+ command|how to build task|not contain recipe|could(?: not|n't) find (?:command|task|a script)`)

func isUsageError(lowered string) bool {
	return containsAny(lowered, "option", "flag", "switch", "argument", "command", "task", "target", "script", "recipe", "choice",
		"field", "phase", "goal", "primary", "predicate") && usageError.MatchString(lowered)
}

func (r run) unknownWord(line, lowered string) (mistake, bool) {
	if !isUsageError(lowered) {
		return mistake{}, false
	}
	for _, name := range namesIn(line) {
		for _, c := range r.commands {
			i := c.indexOf(name, strings.Contains(lowered, "option") || strings.Contains(lowered, "flag"))
			if i < 0 || slices.Contains(c.words, "--help") {
				continue
			}
			if !isFlag(c.words[i]) && strings.Contains(lowered, "argument") && !strings.Contains(lowered, "choice") {
				return mistake{}, false // the mistake is one argument too many, whichever it is
			}
			m := mistake{kind: model.WrongCommand, fault: unknownWord, form: c.wrongForm(i, name), right: r.rightForm(c, i)}
			switch {
			case !isFlag(c.words[i]) && strings.Contains(lowered, "field"): // each guess is another, and the mistake is to guess
				m.key = strings.TrimSuffix(m.form, " "+name)
			case isFlag(c.words[i]) && len(name) == 1: // whichever letters are beside it
				m.key = m.form[:strings.LastIndex(m.form, " ")] + " -" + name
			default:
				m.key = m.form
			}
			return m, true
		}
	}
	return mistake{}, false
}

var quoted = regexp.MustCompile("(?:^|\\W)[\"'`‘“]([^\\s\"'`’”]+)[\"'`’”]")

// namesIn returns the words of a message, with those that it most likely blames first: the quoted ones, then from its end.
func namesIn(message string) (names []string) {
	for _, match := range quoted.FindAllStringSubmatch(message, -1) {
		names = append(names, match[1])
	}
	for _, word := range slices.Backward(strings.Fields(message)) {
		if word = strings.TrimRight(strings.Trim(word, "\"'`,;:()"), "."); strings.Trim(word, "-") != "" {
			names = append(names, word)
		}
	}
	return names
}

// indexOf finds the argument that a message names. Messages drop an option's dashes, or name one letter of several.
func (c command) indexOf(name string, isOption bool) int {
	if i := slices.Index(c.words[1:], name); i >= 0 && (!isOption || isFlag(name)) {
		return i + 1
	}
	bare, _, _ := strings.Cut(strings.TrimLeft(name, "-"), "=")
	for i, word := range c.words {
		flag, _, _ := strings.Cut(strings.TrimLeft(word, "-"), "=")
		isAmongLetters := len(bare) == 1 && !strings.HasPrefix(word, "--") && strings.Contains(flag, bare)
		isInList := !isOption && strings.Contains(word, ",") && slices.Contains(strings.Split(word, ","), name)
		if i > 0 && (isFlag(word) && (flag == bare || isAmongLetters) || isInList) {
			return i
		}
	}
	return -1
}

// wrongForm returns as much of a command as shows what is wrong with one of its arguments.
func (c command) wrongForm(i int, name string) string {
	// A wrapper passes the message on, so the program that it names counts.
	before := command{words: c.words[:i]}.launched()
	if j := slices.IndexFunc(before.words, func(w string) bool { return w != "test" && isOneOf(w, looks) }); j > 0 {
		before.words = before.words[j:]
	}
	switch word := c.words[i]; {
	case isFlag(word):
		flag, _, _ := strings.Cut(word, "=")
		return before.operation() + " " + flag
	case i > 1 && isFlag(c.words[i-1]):
		return before.operation() + " " + c.words[i-1] + " " + name
	default:
		return before.operation() + " " + name
	}
}

func (r run) missingPath(line, lowered string) (mistake, bool) {
	isProbe := r.main.isLook() && strings.Contains(r.Summary, "||")
	if isProbe || strings.HasPrefix(line, "FAIL") ||
		!containsAny(lowered, "no such file", "not exist", "did not match any file", "directory not found", "file not found", "is not in std") {
		return mistake{}, false
	}
	dir := ""
	for _, c := range r.commands {
		for i, word := range c.words {
			name := strings.TrimSuffix(strings.TrimPrefix(word, "./"), "/...")
			isPath := strings.ContainsAny(name, "./") && (i > 0 || !strings.HasPrefix(line, word+": ")) || i > 0 && isOneOf(c.program(), " cd cat ls ")
			if isPath && !isFlag(word) && len(strings.Trim(name, "./")) > 2 && strings.Contains(line, strings.TrimSuffix(name, "/")) {
				return r.attempt.missingPath(within(dir, name))
			}
		}
		if c.program() == "cd" && len(c.words) == 2 {
			dir = within(dir, inProject(c.words[1], r.cwd))
		}
	}
	return mistake{}, false
}

// within returns a path as seen from before a cd. An agent that goes to an absolute folder mostly goes to its checkout.
func within(dir, name string) string {
	if !isInProject(dir) || !isInProject(name) {
		return name
	}
	return path.Join(dir, name)
}

var (
	clientError = regexp.MustCompile(`(?:http(?:/[\d.]+)? |returned error: |"status(?:code)?": ?"?)(4\d\d)\b`)
	origin      = regexp.MustCompile(`^(?:\w+://[^/]*)?/?`)
	identifier  = regexp.MustCompile(`/(?:[0-9a-f-]*\d[0-9a-f-]*|\$[^/]+)(/|$)`)
)

// refusedRequest keys an HTTP 4xx on the shape of the address.
func (r run) refusedRequest(_, lowered string) (mistake, bool) {
	if !containsAny(lowered, "40", "41", "42") {
		return mistake{}, false
	}
	match := clientError.FindStringSubmatch(lowered)
	if match == nil || match[1] == "429" || r.main.isLook() || isOrdinary(r.Result) {
		return mistake{}, false
	}
	m := mistake{kind: model.WrongCommand, fault: refusedRequest, key: r.main.operation(), form: r.main.operation()}
	for _, word := range r.main.words[1:] {
		if !strings.Contains(word, "/") || strings.Contains(word, " ") {
			continue
		}
		address, _, _ := strings.Cut(word, "?")
		address = identifier.ReplaceAllString(origin.ReplaceAllString(address, ""), "/ID$1")
		if address == "" {
			break
		}
		// How an address starts varies with the owner, and with how the agent spells it.
		m.key += " " + path.Base(strings.ReplaceAll(address, "/ID", "-ID"))
		m.form += " " + address
		return m, true
	}
	return m, r.failed()
}

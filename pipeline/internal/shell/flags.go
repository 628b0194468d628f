package shell

import (
	"slices"
	"strings"
)

// flags describes a program's flags, as a list of these:
//
//	-abc --all    take no value, though a long one may have =VALUE
//	-n= --lines=  take text
//	-f< --file<   take a file to read
//	-i?           takes text, only if it is attached
//	-#            a number, as in -5
//	*             any other flag is harmless
//	!-o !--pre    is not harmless, nor is an abbreviation of it
type flags string

// kind returns the mark after a flag that is listed: '=', '<', '?', or ' ' for none. Otherwise it returns 0.
func (f flags) kind(flag string) byte {
	for entry := range strings.FieldsSeq(string(f)) {
		name := strings.TrimRight(entry, "=<?")
		short := len(flag) == 2 && len(name) > 1 && name[0] == '-' && name[1] != '-'
		if name == flag || short && strings.Contains(name[1:], flag[1:]) {
			return (entry + " ")[len(name)]
		}
	}
	return 0
}

func (f flags) open() bool { return strings.HasPrefix(string(f), "*") }

// forbids reports whether arg could be taken for a flag that is marked with !, wherever it stands.
func (f flags) forbids(arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	if len(name) < 2 || name[0] != '-' || name == "--" || len(name) > 2 && f.kind(name) != 0 {
		return false
	}
	for entry := range strings.FieldsSeq(string(f)) {
		bad, ok := strings.CutPrefix(entry, "!")
		inCluster := name[1] != '-' && len(bad) == 2 && strings.Contains(name, bad[1:])
		if ok && (strings.HasPrefix(bad, name) || inCluster) {
			return true
		}
	}
	return false
}

// call is a program's arguments, taken apart.
type call struct {
	name     string
	given    []option
	operands []string
	// unlisted is set if a long flag was not listed, so that an operand may be its value.
	unlisted bool
}

type option struct{ flag, value string }

func (c call) values(names ...string) (values []string) {
	for _, o := range c.given {
		if slices.Contains(names, o.flag) {
			values = append(values, o.value)
		}
	}
	return values
}

func (c call) has(names ...string) bool { return len(c.values(names...)) > 0 }

// parse takes args apart, and objects to each flag that is not known to be safe.
func (p *programs) parse(name string, f flags, args []string) call {
	c := p.leading(name, f, args)
	var operands []string
	for rest := c.operands; len(rest) > 0; {
		if c.has("--") {
			operands = append(operands, rest...)
			break
		}
		operands = append(operands, rest[0])
		more := p.leading(name, f, rest[1:])
		c.given, c.unlisted, rest = append(c.given, more.given...), c.unlisted || more.unlisted, more.operands
	}
	c.operands = operands
	if i := slices.IndexFunc(args, f.forbids); i >= 0 {
		p.unchecked(args, "%s %s can write a file or run a program", name, args[i])
	}
	return c
}

// leading reads the flags before the first operand, and leaves all the rest as operands.
func (p *programs) leading(name string, f flags, args []string) call {
	c, all := call{name: name}, args
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' && p.step(1) {
		arg := args[0]
		args = args[1:]
		if arg == "--" {
			c.given = append(c.given, option{flag: arg})
			break
		}
		if strings.Trim(arg[1:], "0123456789") == "" && f.kind("-#") != 0 {
			continue
		}
		o, kind, attached := c.split(f, arg)
		if !attached && (kind == '=' || kind == '<') && len(args) > 0 {
			o.value, args = args[0], args[1:]
		}
		switch {
		case kind == '<':
			p.files.read(o.value)
		case kind == 0 && !f.open():
			p.unchecked(all, "%s %s is not known to be safe", name, o.flag)
		case kind == 0:
			p.files.mention(arg)
			c.unlisted = c.unlisted || len(o.flag) > 2
		}
		c.given = append(c.given, o)
	}
	c.operands = args
	return c
}

// split returns the last flag in arg, having added those before it in a cluster such as -rne.
func (c *call) split(f flags, arg string) (last option, kind byte, attached bool) {
	if arg[1] == '-' {
		last.flag, last.value, attached = strings.Cut(arg, "=")
		return last, f.kind(last.flag), attached
	}
	for i := 1; ; i++ {
		last.flag = "-" + arg[i:i+1]
		kind = f.kind(last.flag)
		isSwitch := kind == ' ' || kind == 0 && f.open()
		if i == len(arg)-1 || !isSwitch {
			last.value = arg[i+1:]
			return last, kind, last.value != ""
		}
		c.given = append(c.given, last)
	}
}

// unchecked doubts a program that may do anything to what its arguments name.
func (p *programs) unchecked(args []string, format string, about ...any) {
	p.doubt(format, about...)
	if !p.step(len(args)) {
		return
	}
	for _, arg := range args {
		p.files.mention(arg)
		if isRemote(arg) {
			p.network = true
			p.remotes.checkAddress(arg)
		}
		// An argument may be a script, which names paths of its own.
		for _, name := range append(p.files.pathsIn(arg), strings.FieldsFunc(arg, endsPath)...) {
			if !p.step(1) {
				return
			}
			if path := p.files.resolve(name); p.files.guarded(path) {
				p.park(format+", and %s is guarded", append(about, name)...)
			} else if p.files.hidden(path) {
				p.park(format+", and %s is out of this channel's reach", append(about, name)...)
			}
		}
	}
}

func endsPath(r rune) bool { return strings.ContainsRune(" \t\n'\"(),;<>", r) }

// among reports whether word is in a list of words.
func among(word, list string) bool {
	for entry := range strings.FieldsSeq(list) {
		if entry == word {
			return true
		}
	}
	return false
}

func anyAmong(words []string, list string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return among(word, list) })
}

// first splits off the first word, which is "" if there is none.
func first(words []string) (string, []string) {
	if len(words) == 0 {
		return "", nil
	}
	return words[0], words[1:]
}

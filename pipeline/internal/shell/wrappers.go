package shell

import (
	"slices"
	"strings"
)

// wrappers are the programs that run their operands, with the flags of each.
var wrappers = map[string]flags{
	"env":     "-0 -C= --chdir=",
	"time":    "-pv -f=",
	"timeout": "-v -ks= --signal= --kill-after= --preserve-status --foreground",
	"nice":    "-# -n= --adjustment=",
	"stdbuf":  "-ioe=",
	"command": "-pvV",
	"builtin": "", "exec": "", "nohup": "", "setsid": "", "watch": "-n=",
	"sudo": "-EHn -ug=", "doas": "-u=",
	"xargs": "-0rtx -nLPIds= -a< --null --no-run-if-empty --max-args= --max-procs=",
}

func (p *programs) wrapper(name string, f flags, args []string) {
	c := p.leading(name, f, args)
	inner := c.operands
	switch name {
	case "env":
		defer func(dir string) { p.files.dir = dir }(p.files.dir)
		if dirs := c.values("-C", "--chdir"); len(dirs) > 0 {
			p.files.dir = p.files.reach(dirs[len(dirs)-1])
		}
		for ; len(inner) > 0 && strings.Contains(inner[0], "="); inner = inner[1:] {
			variable, value, _ := strings.Cut(inner[0], "=")
			p.setVariable(variable, value)
		}
	case "timeout":
		_, inner = first(inner)
	case "command":
		if c.has("-v", "-V") {
			return
		}
	case "exec", "nohup", "setsid", "watch":
		p.doubt("%s is not known to be safe", name)
	case "sudo", "doas":
		p.park("%s runs a command as another user", name)
	case "xargs":
		p.fed = true
		if marks := c.values("-I"); len(marks) > 0 {
			p.feed(name, inner, marks[len(marks)-1])
		} else if len(inner) > 0 {
			p.feed(name, append(slices.Clip(inner), unknown), unknown)
		}
		return
	}
	p.run(inner)
}

// feed judges a command in which mark is replaced as it runs. Only a program that no argument makes harmful is granted.
func (p *programs) feed(by string, argv []string, mark string) {
	if name, _ := first(argv); !among(name, printers+" "+readers+" grep egrep fgrep") {
		p.doubt("%s gives %s arguments that cannot be checked", by, name)
	}
	filled := make([]string, len(argv))
	for i, arg := range argv {
		filled[i] = strings.ReplaceAll(arg, mark, unknown)
	}
	p.run(filled)
}

// checkFed looks at what echo and here-documents print, if that may become a program's arguments.
func (p *programs) checkFed() {
	if !p.fed {
		return
	}
	for _, text := range p.printed {
		if strings.ContainsAny(text, `%\`) {
			p.doubt("xargs gets text that is put together as it runs")
		}
		p.files.read(strings.Fields(text)...)
	}
}

func (p *programs) shell(name string, args []string) {
	c := p.leading(name, "-ceux -o=", args)
	if !c.has("-c") && len(c.operands) == 0 {
		p.park("%s runs whatever its input holds; use %[1]s -c", name)
	}
	if !c.has("-c") && !slices.Contains(args, "-lc") || len(c.operands) == 0 {
		p.unchecked(args, "%s runs a script that is not checked", name)
		return
	}
	text, language := c.operands[0], bash
	if name == "sh" || name == "dash" {
		language = posix
	}
	otherOption := slices.ContainsFunc(c.values("-o"), func(o string) bool { return !among(o, "pipefail errexit nounset") })
	if name == "zsh" || otherOption || len(c.operands) > 1 || language == posix && strings.Contains(text, "$'") {
		p.unchecked(c.operands[1:], "%s may read this script differently; use a plain bash -c", name)
	}
	dir, loops := p.files.dir, p.script.loops
	p.script.loops = nil
	p.script.text(text, language, folders{dir})
	p.files.dir, p.script.loops = dir, loops
}

// The words of find's expression that only select or print.
const (
	findSwitches = "( ) ! , -a -o -and -or -not -print -print0 -ls -prune -quit -empty -readable -writable -executable -true -false " +
		"-depth -xdev -mount -daystart -nouser -nogroup -follow -H -L -P"
	findTests = "-name -iname -path -ipath -wholename -lname -regex -iregex -regextype -type -xtype -maxdepth -mindepth -size -perm -user -group " +
		"-uid -gid -links -inum -mtime -mmin -atime -amin -ctime -cmin -newer -newermt -samefile -printf"
)

func (p *programs) find(args []string) {
	var starts []string
	for rest := args; len(rest) > 0; {
		var word string
		word, rest = first(rest)
		switch {
		case among(word, findSwitches):
		case among(word, findTests):
			_, rest = first(rest)
		case among(word, "-exec -execdir -ok -okdir"):
			end := 0
			for end < len(rest) && rest[end] != ";" && (rest[end] != "+" || end == 0 || rest[end-1] != "{}") {
				end++
			}
			if word != "-exec" {
				p.doubt("find %s is not followed; use -exec", word)
			}
			p.feed("find", rest[:end], "{}")
			_, rest = first(rest[end:])
		case word == "-delete":
			p.doubt("find -delete deletes files")
			if len(starts) == 0 {
				starts = []string{"."}
			}
			for _, start := range starts {
				p.files.writeAll(start)
			}
		case strings.HasPrefix(word, "-"):
			p.unchecked(args, "find %s is not known to be safe", word)
		default:
			starts = append(starts, word)
			p.files.read(word)
		}
	}
}

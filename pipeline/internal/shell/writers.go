package shell

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/refine-tui/refine-tui/pipeline/internal/guard"
)

// writers are the programs that are granted inside the writable roots, with the flags of each.
var writers = map[string]flags{
	"mkdir": "-pv -m= --parents --verbose --mode=",
	"touch": "-acm -dt= -r< --no-create --date=",
	"tee":   "-ai --append",
	"chmod": "-Rvfcrwx --recursive --verbose",
	"cp":    "-rRapfinuvT -t= --recursive --archive --force --no-clobber --verbose --preserve --target-directory=",
	"mv":    "-finuvT -t= --force --no-clobber --verbose --target-directory=",
	"ln":    "-sfnvT -t= --symbolic --force --verbose --target-directory=",
}

var specialMode = regexp.MustCompile(`[+=][rwxXt]*s|^[+=]?0*[2-7][0-7]{3}$`)

func (p *programs) writer(c call) {
	switch c.name {
	case "cp", "mv", "ln":
		p.files.transfer(c)
	case "chmod":
		if !c.has("-r", "-w", "-x") { // these are modes
			var mode string
			mode, c.operands = first(c.operands)
			if specialMode.MatchString(mode) {
				p.park("chmod %s lets a file run as its owner", mode)
			}
		}
		for _, name := range c.operands {
			p.files.writeAll(name)
		}
	default:
		for _, name := range c.operands {
			p.files.write(name)
		}
	}
}

// transfer judges a copy, a move or a link, by every path that it would make.
func (f *files) transfer(c call) {
	sources, targets := c.operands, c.values("-t", "--target-directory")
	intoFolder := len(targets) > 0 || len(sources) > 2
	if len(targets) == 0 && len(sources) > 1 {
		sources, targets = sources[:len(sources)-1], sources[len(sources)-1:]
	}
	if len(targets) != 1 {
		f.mention(c.operands...)
		f.park("%s needs one source or more, and one destination", c.name)
		return
	}
	target := targets[0]
	info, err := os.Stat(f.reach(target))
	var placed []string
	for _, source := range sources {
		// A target that is no folder now may be one by then.
		var ends []string
		if !c.has("-T") {
			ends = append(ends, target+"/"+filepath.Base(source))
		}
		if !intoFolder && (err != nil || !info.IsDir() || c.has("-T") || c.name == "ln" && c.has("-n")) {
			ends = append(ends, target)
		}
		if len(ends) == 2 && !f.wrote && !strings.HasSuffix(target, "/") {
			ends = ends[1:]
		}
		for _, end := range ends {
			placed = append(placed, f.place(c, source, end)...)
		}
	}
	f.placed = append(f.placed, placed...)
}

// place judges the arrival of source at end. It returns end, resolved, if paths may then lead through it.
func (f *files) place(c call, source, end string) []string {
	if c.name == "ln" && c.has("-s", "--symbolic") && !filepath.IsAbs(source) {
		source = end[:strings.LastIndex(end, "/")+1] + source
	}
	f.read(source)
	if c.name != "cp" {
		f.writeAll(source)
	}
	from, to := f.resolve(source), f.write(end)
	if c.name != "cp" && guard.Under(to, "/dev") {
		f.park("%s is a device", end)
	}
	info, err := os.Lstat(f.absolute(source))
	whole := c.name != "cp" || c.has("-r", "-R", "-a", "--recursive", "--archive")
	if !whole || c.name != "ln" && err == nil && info.Mode().IsRegular() {
		return nil
	}
	if f.aboveGuarded(to) {
		f.park("%s holds guarded or hidden paths", end)
	}
	if err != nil && c.name != "ln" && len(f.placed) > 0 {
		f.doubt("%s does not exist yet, so what it holds cannot be checked", source)
	}
	f.walk(from, func(inner string) {
		f.write(to + "/" + inner)
		if f.hidden(filepath.Join(from, inner)) {
			f.park("%s holds %s, which is out of this channel's reach", source, inner)
		}
	})
	return []string{to}
}

// plainSed matches scripts that only select, print and replace: no w, r or e, as a command or as a flag.
var plainSed = sync.OnceValue(func() *regexp.Regexp {
	// Seds differ on a delimiter or a ] inside brackets, so neither is let in.
	pattern := func(d string) string {
		member := `\[:\w+:\]|\\\w|[^][\\\n` + d
		return `(?:[^[\\\n` + d + `]|\\.|\[\^?(?:` + member + `^])(?:` + member + `])*\])*`
	}
	commands := []string{`[pdDPnNgGhHxlz=}]|[qQ]\d*`}
	for _, d := range []string{"/", `\|`, "#", ",", "@"} {
		commands = append(commands, `[sy]`+d+pattern(d)+d+`(?:[^\\\n`+d+`]|\\.)*`+d+`[gpiImM\d]*`)
	}
	address := `(?:[+~]?\d+(?:~\d+)?|\$|/` + pattern("/") + `/I?)`
	selected := `[\s;]*(?:` + address + `(?:,` + address + `)?)? *!? *`
	return regexp.MustCompile(`^(?:` + selected + `(?:\{|(?:` + strings.Join(commands, "|") + `) *\}?(?:[;\n]|$)|[aic]\\?[^\\\n]+(?:\n|$)))+\s*$`)
})

func (p *programs) sed(args []string) {
	c := p.parse("sed", "-nErsuz -e= -i? --quiet --silent --regexp-extended --expression= --in-place", args)
	scripts, files := c.values("-e", "--expression"), c.operands
	if len(scripts) == 0 && len(files) > 0 {
		scripts, files = files[:1], files[1:]
	}
	if !plainSed().MatchString(strings.Join(scripts, "\n")) {
		p.unchecked(scripts, "this sed script may write a file or run a program; keep to s, p, d, a, i and c")
	}
	p.files.read(files...)
	for _, suffix := range c.values("-i", "--in-place") {
		if strings.ContainsAny(suffix, "*/") {
			p.park("sed puts its backup elsewhere; use a plain suffix")
		}
		for _, file := range files {
			p.files.write(file)
			p.files.write(file + suffix)
		}
	}
}

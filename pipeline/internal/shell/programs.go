package shell

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/policy"
)

// programs judges a program by its name and arguments.
type programs struct {
	*findings
	channel policy.Channel
	files   *files
	remotes *remotes
	// script judges the text that a program such as sh or eval runs.
	script *script
	// fed is set if a program gets arguments from its input.
	fed bool
	// printed lists the words that may become those arguments.
	printed []string
}

// Programs that no flag makes write or run anything.
const (
	printers = "echo true false : pwd whoami id groups uname arch nproc uptime sleep seq basename dirname which type tr expr printenv locale tty"
	readers  = "cat ls head tail wc stat du df realpath readlink cmp comm cut paste join nl tac rev fold fmt expand unexpand column od hexdump " +
		"strings base64 cksum md5sum sha1sum sha256sum sha512sum shasum ps free zcat"
)

// reader is a program that only reads, given the right flags.
type reader struct {
	flags flags
	// textUnless lists the flags without which the first operand is a pattern or a filter, not a file.
	textUnless string
	// maxOperands is set where a further operand would be written.
	maxOperands int
}

const grepFlags = "* -eABCmdD= -f< --regexp= --file< --include= --exclude= --exclude-dir= --color --recursive --line-number --ignore-case"

var flaggedReaders = map[string]reader{
	"grep":  {flags: grepFlags, textUnless: "-e -f --regexp --file"},
	"egrep": {flags: grepFlags, textUnless: "-e -f --regexp --file"},
	"fgrep": {flags: grepFlags, textUnless: "-e -f --regexp --file"},
	"rg": {
		flags:      "* -eABCmgtTrM= -f< --regexp= --file< --glob= --type= --hidden --files !--pre !--hostname-bin !--search-zip !-z",
		textUnless: "-e -f --regexp --file --files",
	},
	"jq":   {flags: "* -f --from-file --raw-output", textUnless: "-f --from-file"},
	"diff": {flags: "* -xIU= -X< --exclude= !-l !--paginate"},
	"file": {flags: "-bhiLk --brief --mime --mime-type --mime-encoding"},
	"tree": {flags: "-adfFiJpshDCn -LIP= --dirsfirst --noreport --gitignore --prune"},
	"sort": {flags: "-bcCdfghiMmnRrsuVz -kt= --key= --field-separator= --reverse --unique --numeric-sort " +
		"--human-numeric-sort --version-sort --stable --ignore-case"},
	"uniq": {flags: "-cdDiuz -fsw= --count --repeated --unique --ignore-case", maxOperands: 1},
}

// dangers says what the programs do that are most often asked for.
var dangers = map[string]string{
	"deletes files":         "rm rmdir unlink shred",
	"can overwrite files":   "dd truncate tar unzip zip gzip gunzip patch install chown chgrp",
	"runs code of its own":  "awk gawk perl python python3 node ruby php make source . eval",
	"stops other processes": "kill pkill killall",
}

const networkPrograms = "wget ssh scp sftp rsync nc ncat netcat socat telnet ftp ping dig nslookup host http https npx uvx " +
	"docker podman kubectl helm terraform gcloud az apt apt-get brew"

// packageManagers need the network for fetchingVerbs.
const (
	packageManagers = "npm pnpm yarn bun pip pip3 uv poetry go cargo gem bundle composer"
	fetchingVerbs   = "install i ci add get download tidy update upgrade fetch sync publish push login view audit outdated"
)

var assigningFormat = regexp.MustCompile(`%[^a-zA-Z%]*[hjlLtz]*n`)

// run judges a program with its expanded arguments.
func (p *programs) run(argv []string) {
	if len(argv) == 0 || !p.step(1+len(argv)/8) {
		return
	}
	name, args := first(argv)
	if !known(name) {
		p.park("the program's name is not literal; write it out")
	}
	if strings.Contains(name, "/") {
		p.unchecked(argv[:1], "%s is given by its path, so it could be any program", name)
		name = path.Base(name)
	}
	if r, ok := flaggedReaders[name]; ok {
		p.reader(name, r, args)
	} else if w, ok := wrappers[name]; ok {
		p.wrapper(name, w, args)
	} else if f, ok := writers[name]; ok {
		p.writer(p.parse(name, f, args))
	} else {
		p.program(name, args)
	}
}

func (p *programs) program(name string, args []string) {
	switch name {
	case "git":
		gitJudge{p.findings, p, p.files, p.remotes}.run(args)
	case "gh":
		p.gh(args)
	case "aws":
		p.aws(args)
	case "curl":
		p.curl(args)
	case "sed":
		p.sed(args)
	case "xxd":
		p.xxd(args)
	case "find":
		p.find(args)
	case "sh", "dash", "bash", "zsh":
		p.shell(name, args)
	case "eval":
		p.doubt("eval runs code of its own")
		p.script.text(strings.Join(args, " "), bash, folders{p.files.dir})
	case "cd", "pushd", "popd":
		p.files.mention(args...)
		p.park("only a plain cd is followed")
	case "printf":
		format, _ := first(p.leading(name, "", args).operands)
		p.printed = append(p.printed, args...)
		if assigningFormat.MatchString(format) {
			p.doubt("printf %%n sets a variable")
		}
	case "test", "[":
		for _, arg := range args {
			p.files.read(arg)
			if arg == "-v" || arg == "-R" {
				p.doubt("test %s can run what an array's index holds", arg)
			}
		}
	case "date", "hostname":
		for _, operand := range p.parse(name, "-uR -d= -r< -I? --utc --date= --iso-8601 --rfc-3339=", args).operands {
			if name == "hostname" || !strings.HasPrefix(operand, "+") {
				p.park("%s %s changes the machine", name, operand)
			}
		}
	default:
		p.plain(name, args)
	}
}

func (p *programs) plain(name string, args []string) {
	switch {
	case among(name, printers):
		p.printed = append(p.printed, args...)
		return
	case among(name, readers):
		p.files.mention(args...)
		return
	case among(name, "rm rmdir unlink shred truncate chown chgrp"):
		for _, operand := range p.parse(name, "*", args).operands {
			p.files.writeAll(operand)
		}
	case among(name, "su systemctl service shutdown reboot mount umount crontab refine-tui"):
		p.park("%s acts outside the channel's tree", name)
	case among(name, networkPrograms), among(name, packageManagers) && anyAmong(args, fetchingVerbs),
		name == "yarn" && len(args) == 0:
		p.network = true
		p.doubt("%s needs the network", name)
	}
	for danger, programs := range dangers {
		if among(name, programs) {
			p.doubt("%s %s", name, danger)
		}
	}
	p.unchecked(args, "%s is not known to be safe", name)
}

func (p *programs) reader(name string, r reader, args []string) {
	c := p.parse(name, r.flags, args)
	if r.maxOperands > 0 && len(c.operands) > r.maxOperands {
		p.unchecked(args, "%s writes its second operand; redirect its output instead", name)
	}
	if name == "tree" && slices.ContainsFunc(args, treeCluster.MatchString) {
		p.unchecked(args, "tree takes the letters after -L, -I or -P for more flags; give the value apart")
	}
	if r.textUnless != "" && !c.unlisted && !c.has(strings.Fields(r.textUnless)...) {
		_, c.operands = first(c.operands)
	}
	p.files.read(c.operands...)
}

var (
	treeCluster = regexp.MustCompile(`^-\w*[LIP]\d*[a-zA-Z]`)
	xxdSwitch   = regexp.MustCompile(`^-([abdeEiCpu]|ps|plain|[cglos][+-]?\d\w*)$`)
)

// xxd has flags that are words, not clusters of letters, and none after its first operand.
func (p *programs) xxd(args []string) {
	files := args
	for len(files) > 0 {
		takesValue := among(files[0], "-c -g -l -o -s -cols -len -seek") && len(files) > 1
		if !takesValue && !xxdSwitch.MatchString(files[0]) {
			break
		}
		if takesValue {
			files = files[1:]
		}
		files = files[1:]
	}
	p.files.read(files...)
	if len(files) > 1 || len(files) == 1 && len(files[0]) > 1 && files[0][0] == '-' {
		p.unchecked(args, "xxd writes its second operand, or has a flag that is not known to be safe; redirect its output instead")
	}
}

// harmlessVariables change how a program prints, and not what runs.
const harmlessVariables = "LANG LC_ALL LC_COLLATE LC_CTYPE TZ NO_COLOR TERM COLUMNS CI AWS_REGION AWS_DEFAULT_REGION"

func (p *programs) setVariable(name, value string) {
	delete(p.script.loops, name)
	switch {
	case name == "AWS_PROFILE" || name == "AWS_DEFAULT_PROFILE":
		p.remotes.checkProfile(value)
	case name == "GH_REPO":
		p.remotes.checkRepository(value)
	case among(name, "PAGER GIT_PAGER GH_PAGER AWS_PAGER") && (value == "" || value == "cat"):
	case among(name, harmlessVariables):
		p.files.read(value)
	default:
		p.unchecked([]string{value}, "setting %s can change what runs", name)
	}
}

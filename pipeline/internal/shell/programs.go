package shell

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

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
	"sort": {flags: "-bcCdfghiMmnRrsuVz -kt= --key= --field-separator= --reverse --unique --numeric-sort --human-numeric-sort --version-sort --stable --ignore-case"},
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
func (j *judgement) run(argv []string) {
	if len(argv) == 0 || !j.step(1+len(argv)/8) {
		return
	}
	name, args := first(argv)
	if !known(name) {
		j.park("the program's name is not literal; write it out")
	}
	if strings.Contains(name, "/") {
		j.opaque(argv[:1], "%s is given by its path, so it could be any program", name)
		name = path.Base(name)
	}
	if r, ok := flaggedReaders[name]; ok {
		j.reader(name, r, args)
	} else if w, ok := wrappers[name]; ok {
		j.wrapper(name, w, args)
	} else if f, ok := writers[name]; ok {
		j.writer(j.parse(name, f, args))
	} else {
		j.program(name, args)
	}
}

func (j *judgement) program(name string, args []string) {
	switch name {
	case "git":
		j.git(args)
	case "gh":
		j.gh(args)
	case "aws":
		j.aws(args)
	case "curl":
		j.curl(args)
	case "sed":
		j.sed(args)
	case "xxd":
		j.xxd(args)
	case "find":
		j.find(args)
	case "sh", "dash", "bash", "zsh":
		j.shell(name, args)
	case "eval":
		j.doubt("eval runs code of its own")
		j.script(strings.Join(args, " "), bash, folders{j.dir})
	case "cd", "pushd", "popd":
		j.mention(args...)
		j.park("only a plain cd is followed")
	case "printf":
		format, _ := first(j.leading(name, "", args).operands)
		if j.printed = append(j.printed, args...); assigningFormat.MatchString(format) {
			j.doubt("printf %%n sets a variable")
		}
	case "test", "[":
		for _, arg := range args {
			if j.read(arg); arg == "-v" || arg == "-R" {
				j.doubt("test %s can run what an array's index holds", arg)
			}
		}
	case "date", "hostname":
		for _, operand := range j.parse(name, "-uR -d= -r< -I? --utc --date= --iso-8601 --rfc-3339=", args).operands {
			if name == "hostname" || !strings.HasPrefix(operand, "+") {
				j.park("%s %s changes the machine", name, operand)
			}
		}
	default:
		j.plain(name, args)
	}
}

func (j *judgement) plain(name string, args []string) {
	switch {
	case among(name, printers):
		j.printed = append(j.printed, args...)
		return
	case among(name, readers):
		j.mention(args...)
		return
	case among(name, "rm rmdir unlink shred truncate chown chgrp"):
		for _, operand := range j.parse(name, "*", args).operands {
			j.writeAll(operand)
		}
	case among(name, "su systemctl service shutdown reboot mount umount crontab refine-tui"):
		j.park("%s acts outside the channel's tree", name)
	case among(name, networkPrograms), among(name, packageManagers) && fetches(name, args):
		j.network = true
		j.doubt("%s needs the network", name)
	}
	for danger, programs := range dangers {
		if among(name, programs) {
			j.doubt("%s %s", name, danger)
		}
	}
	j.opaque(args, "%s is not known to be safe", name)
}

func fetches(manager string, args []string) bool {
	for _, arg := range args {
		if among(arg, fetchingVerbs) {
			return true
		}
	}
	return manager == "yarn" && len(args) == 0
}

func (j *judgement) reader(name string, r reader, args []string) {
	c := j.parse(name, r.flags, args)
	if r.maxOperands > 0 && len(c.operands) > r.maxOperands {
		j.opaque(args, "%s writes its second operand; redirect its output instead", name)
	}
	if name == "tree" && slices.ContainsFunc(args, treeCluster.MatchString) {
		j.opaque(args, "tree takes the letters after -L, -I or -P for more flags; give the value apart")
	}
	if r.textUnless != "" && !c.unlisted && !c.has(strings.Fields(r.textUnless)...) {
		_, c.operands = first(c.operands)
	}
	j.read(c.operands...)
}

var (
	treeCluster = regexp.MustCompile(`^-\w*[LIP]\d*[a-zA-Z]`)
	xxdSwitch   = regexp.MustCompile(`^-([abdeEiCpu]|ps|plain|[cglos][+-]?\d\w*)$`)
)

// xxd has flags that are words, not clusters of letters, and none after its first operand.
func (j *judgement) xxd(args []string) {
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
	if j.read(files...); len(files) > 1 || len(files) == 1 && len(files[0]) > 1 && files[0][0] == '-' {
		j.opaque(args, "xxd writes its second operand, or has a flag that is not known to be safe; redirect its output instead")
	}
}

// harmlessVariables change how a program prints, and not what runs.
const harmlessVariables = "LANG LC_ALL LC_COLLATE LC_CTYPE TZ NO_COLOR TERM COLUMNS CI AWS_REGION AWS_DEFAULT_REGION"

func (j *judgement) setVariable(name, value string) {
	delete(j.loops, name)
	switch {
	case name == "AWS_PROFILE" || name == "AWS_DEFAULT_PROFILE":
		j.checkProfile(value)
	case name == "GH_REPO":
		j.checkRepository(value)
	case among(name, "PAGER GIT_PAGER GH_PAGER AWS_PAGER") && (value == "" || value == "cat"):
	case among(name, harmlessVariables):
		j.read(value)
	default:
		j.opaque([]string{value}, "setting %s can change what runs", name)
	}
}

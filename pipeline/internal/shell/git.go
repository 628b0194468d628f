package shell

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/git"
)

const (
	gitReads = "status log show diff rev-parse rev-list ls-files ls-tree blame describe shortlog cat-file for-each-ref show-ref merge-base " +
		"name-rev diff-tree check-ignore count-objects cherry range-diff grep version"
	gitReadFlags flags = "* -SG= --grep= --author= --format --pretty --text --filter " +
		"!--output !--ext-diff !--textconv !--filters !--show-signature !--help !--open-files-in-pager"
	gitListFlags flags = "-arvlin --all --remotes --verbose --list --show-current --color --no-color --column --sort= --format= " +
		"--contains= --no-contains= --merged= --no-merged= --points-at="
	gitRemoteVerbs = "push pull fetch clone ls-remote submodule lfs send-email"
)

// gitListings maps a subcommand to its verbs that only read.
var gitListings = map[string]string{"stash": "list show", "worktree": "list", "remote": "get-url", "reflog": "show"}

// gitJudge judges git by its subcommand.
type gitJudge struct {
	*findings
	programs *programs
	files    *files
	remotes  *remotes
}

func (g gitJudge) run(args []string) {
	defer func(dir string) { g.files.dir = dir }(g.files.dir)
	global := g.programs.leading("git", "-P -Cc= --no-pager --no-optional-locks --version", args)
	for _, dir := range global.values("-C") {
		g.files.read(dir)
		g.files.dir = g.files.resolve(dir)
	}
	if global.has("-c") {
		g.programs.unchecked(global.values("-c"), "git -c can make git run any program")
	}
	sub, args := first(global.operands)
	verb, afterVerb := first(args)
	g.checkHistory(sub, args)
	switch name := "git " + sub; {
	case sub == "":
	case sub == "grep":
		g.programs.reader(name, reader{flags: gitReadFlags + " -eABC= -f< !-O", textUnless: "-e -f"}, args)
	case among(sub, gitReads), sub == "reflog" && !anyAmong(args, "expire delete drop write"):
		g.files.mention(g.programs.parse(name, gitReadFlags, args).operands...)
	case among(verb, gitListings[sub]):
		g.files.mention(g.programs.parse(name, gitReadFlags, afterVerb).operands...)
	case sub == "remote" && (len(args) == 0 || len(args) == 1 && among(verb, "-v --verbose")):
	case sub == "config":
		g.config(args)
	case sub == "branch" || sub == "tag":
		c := g.programs.parse(name, gitListFlags, args)
		if len(c.operands) > 0 && !c.has("-l", "--list") {
			g.inRepository()
			if sub == "tag" {
				g.doubt("git tag makes a tag")
			}
		}
	case among(sub, gitRemoteVerbs), sub == "remote":
		g.network = true
		g.programs.unchecked(args, "%s reaches or changes a remote", name)
		g.remotes.checkRemote(args)
	default:
		g.write(sub, args)
	}
}

// patchFlag matches the flags with which a log shows or searches what files hold.
var patchFlag = regexp.MustCompile(`^(-[puLUSGcm]|--(patch|unified|cc|word-diff|color-words|binary))`)

// checkHistory parks a read of git's objects while an excluded path is tracked, since no mount hides that copy.
func (g gitJudge) checkHistory(sub string, args []string) {
	showsFiles := among(sub, "show diff diff-tree range-diff cat-file grep blame archive format-patch") ||
		among(sub, "log reflog stash") && slices.ContainsFunc(args, patchFlag.MatchString)
	if !showsFiles || len(g.files.Channel.Exclude) == 0 {
		return
	}
	if dirs, ok := g.files.repository(); ok {
		for _, name := range dirs.Tracked(g.files.Hidden) {
			g.park("git %s could show %s, which is excluded but committed", sub, name)
		}
	}
}

// config grants reads: of one key, or with a flag or verb that says so.
func (g gitJudge) config(args []string) {
	const reading = "-l --get --get-all --get-regexp --list --local --global --show-origin"
	c := g.programs.leading("git config", reading, args)
	key, rest := first(c.operands)
	reads := c.has("--get", "--get-all", "--get-regexp") || key == "get" || key != "edit" && len(rest) == 0
	if !reads || slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") && !among(arg, reading) }) {
		g.park("git config can change what git loads")
	}
}

func (g gitJudge) write(sub string, args []string) {
	name := "git " + sub
	g.inRepository()
	g.previewRewrite(sub, args)
	switch sub {
	case "add":
		g.files.read(g.programs.parse(name, "-AuvnNf --all --update --verbose --dry-run --intent-to-add --force", args).operands...)
	case "mv":
		c := g.programs.parse(name, "-fkv --force --verbose", args)
		c.name = "mv"
		g.files.transfer(c)
		for _, source := range c.operands[:max(len(c.operands)-1, 0)] {
			if info, err := os.Lstat(g.files.absolute(source)); err == nil && info.IsDir() && g.parked == "" {
				g.needs.GitMoves = append(g.needs.GitMoves, g.files.resolve(source))
			}
		}
	case "stash":
		c := g.programs.parse(name, "-ukq -m= --include-untracked --keep-index --quiet --message= --staged --index", args)
		verb, paths := first(c.operands)
		if verb != "" && !among(verb, "push save pop apply") {
			g.programs.unchecked(args, "git stash %s can lose work", verb)
		}
		for _, path := range paths {
			if verb == "push" {
				g.files.write(path)
			}
		}
	case "checkout", "switch":
		c := g.programs.parse(name, "-qt -bc= --quiet --create= --track --no-track", args)
		if !c.has("-b", "-c", "--create") || c.has("--") || len(c.operands) > 1 {
			g.programs.unchecked(args, "%s can overwrite files; only a new branch is granted", name)
		}
	case "commit":
		g.files.read(g.programs.parse(name, "-aqsv -m= -F< --all --quiet --signoff --message= --file< --allow-empty", args).operands...)
		if dirs, ok := g.files.repository(); !ok || !dirs.OnSideBranch() {
			g.doubt("git commit is granted only on a side branch in a linked worktree")
		}
	default:
		g.programs.unchecked(args, "%s is not a read or one of the granted writes", name)
	}
}

// previewRewrite notes how to list the files of the work tree that a subcommand would rewrite.
func (g gitJudge) previewRewrite(sub string, args []string) {
	preview := func(command string, more ...string) {
		g.needs.GitPreviews = append(g.needs.GitPreviews, GitPreview{g.files.dir, append(strings.Fields(command), more...)})
	}
	const diff = "diff --name-only --no-renames --no-relative -z"
	c := g.programs.parse(sub, "* -mbBcC= --message= --create=", args)
	verb, rest := first(c.operands)
	switch {
	case sub == "stash" && among(verb, "pop apply"):
		preview("stash show --include-untracked --name-only --no-renames -z", rest...)
	case sub == "stash" && (verb == "" || among(verb, "push save") || c.has("--")):
		paths := []string{":/"}
		if verb == "push" && len(rest) > 0 {
			paths = rest
		} else if !among(verb, "push save") && verb != "" {
			paths = c.operands
		}
		preview(diff+" HEAD --", paths...)
		if c.has("-u", "--include-untracked", "-a", "--all") {
			preview("ls-files --others --exclude-standard --full-name -z --", paths...)
		}
	case sub == "reset" && c.has("--hard"):
		preview(diff, cmp.Or(verb, "HEAD"), "--")
	case among(sub, "checkout switch") && len(c.operands) == 1 && !c.has("--"):
		preview(diff, "HEAD", verb, "--")
	case among(sub, "merge rebase") && verb != "":
		preview(diff, "HEAD..."+verb, "--")
	}
}

// inRepository grants a write of git's own files.
func (g gitJudge) inRepository() {
	g.wrote = true
	dirs, ok := g.files.repository()
	if !g.files.writable(g.files.resolve(".")) || ok && !g.files.writable(g.files.resolve(dirs.Own)) {
		g.park("the repository at %s is outside the channel's writable roots", g.files.dir)
	}
}

// repository returns the folders of the repository at hand, if there is one.
func (f *files) repository() (git.Dirs, bool) {
	if top := git.WorkTree(f.resolve(".")); top != "" {
		return git.DirsOf(top), true
	}
	return git.Dirs{}, false
}

package shell

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/store"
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

func (j *judgement) git(args []string) {
	defer func(dir string) { j.dir = dir }(j.dir)
	global := j.leading("git", "-P -Cc= --no-pager --no-optional-locks --version", args)
	for _, dir := range global.values("-C") {
		j.read(dir)
		j.dir = j.resolve(dir)
	}
	if global.has("-c") {
		j.opaque(global.values("-c"), "git -c can make git run any program")
	}
	sub, args := first(global.operands)
	verb, afterVerb := first(args)
	j.checkHistory(sub, args)
	switch name := "git " + sub; {
	case sub == "":
	case sub == "grep":
		j.reader(name, reader{flags: gitReadFlags + " -eABC= -f< !-O", textUnless: "-e -f"}, args)
	case among(sub, gitReads), sub == "reflog" && !slices.ContainsFunc(args, func(a string) bool { return among(a, "expire delete drop write") }):
		j.mention(j.parse(name, gitReadFlags, args).operands...)
	case among(verb, gitListings[sub]):
		j.mention(j.parse(name, gitReadFlags, afterVerb).operands...)
	case sub == "remote" && (len(args) == 0 || len(args) == 1 && among(verb, "-v --verbose")):
	case sub == "config":
		j.gitConfig(args)
	case sub == "branch" || sub == "tag":
		c := j.parse(name, gitListFlags, args)
		if len(c.operands) > 0 && !c.has("-l", "--list") {
			if j.inRepository(); sub == "tag" {
				j.doubt("git tag makes a tag")
			}
		}
	case among(sub, gitRemoteVerbs), sub == "remote":
		j.network = true
		j.opaque(args, "%s reaches or changes a remote", name)
		j.checkRemote(args)
	default:
		j.gitWrite(sub, args)
	}
}

// patchFlag matches the flags with which a log shows or searches what files hold.
var patchFlag = regexp.MustCompile(`^(-[puLUSGcm]|--(patch|unified|cc|word-diff|color-words|binary))`)

// checkHistory parks a read of git's objects while an excluded path is tracked, since no mount hides that copy.
func (j *judgement) checkHistory(sub string, args []string) {
	showsFiles := among(sub, "show diff diff-tree range-diff cat-file grep blame archive format-patch") ||
		among(sub, "log reflog stash") && slices.ContainsFunc(args, patchFlag.MatchString)
	if !showsFiles || len(j.Channel.Exclude) == 0 {
		return
	}
	index, _ := os.ReadFile(findGitDir(j.resolve(".")) + "/index") // with none, nothing is tracked
	top := j.resolve(".")
	for top != "/" && !exists(top+"/.git") {
		top = filepath.Dir(top)
	}
	for _, path := range j.Hidden {
		name, inside := strings.CutPrefix(path, top+"/")
		if inside && (bytes.Contains(index, []byte(name+"\x00")) || bytes.Contains(index, []byte(name+"/"))) {
			j.park("git %s could show %s, which is excluded but committed", sub, name)
		}
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// gitConfig grants reads: of one key, or with a flag or verb that says so.
func (j *judgement) gitConfig(args []string) {
	const reading = "-l --get --get-all --get-regexp --list --local --global --show-origin"
	c := j.leading("git config", reading, args)
	key, rest := first(c.operands)
	reads := c.has("--get", "--get-all", "--get-regexp") || key == "get" || key != "edit" && len(rest) == 0
	if !reads || slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") && !among(arg, reading) }) {
		j.park("git config can change what git loads")
	}
}

func (j *judgement) gitWrite(sub string, args []string) {
	name := "git " + sub
	gitDir := j.inRepository()
	j.previewRewrite(sub, args)
	switch sub {
	case "add":
		j.read(j.parse(name, "-AuvnNf --all --update --verbose --dry-run --intent-to-add --force", args).operands...)
	case "mv":
		c := j.parse(name, "-fkv --force --verbose", args)
		c.name = "mv"
		j.transfer(c)
		for _, source := range c.operands[:max(len(c.operands)-1, 0)] {
			if info, err := os.Lstat(j.absolute(source)); err == nil && info.IsDir() && j.parked == "" {
				j.needs.GitMoves = append(j.needs.GitMoves, j.resolve(source))
			}
		}
	case "stash":
		c := j.parse(name, "-ukq -m= --include-untracked --keep-index --quiet --message= --staged --index", args)
		verb, paths := first(c.operands)
		if verb != "" && !among(verb, "push save pop apply") {
			j.opaque(args, "git stash %s can lose work", verb)
		}
		for _, path := range paths {
			if verb == "push" {
				j.write(path)
			}
		}
	case "checkout", "switch":
		c := j.parse(name, "-qt -bc= --quiet --create= --track --no-track", args)
		if !c.has("-b", "-c", "--create") || c.has("--") || len(c.operands) > 1 {
			j.opaque(args, "%s can overwrite files; only a new branch is granted", name)
		}
	case "commit":
		j.read(j.parse(name, "-aqsv -m= -F< --all --quiet --signoff --message= --file< --allow-empty", args).operands...)
		if !onSideBranch(gitDir) {
			j.doubt("git commit is granted only on a side branch in a linked worktree")
		}
	default:
		j.opaque(args, "%s is not a read or one of the granted writes", name)
	}
}

// previewRewrite notes how to list the files of the work tree that a subcommand would rewrite.
func (j *judgement) previewRewrite(sub string, args []string) {
	preview := func(command string, more ...string) {
		j.needs.GitPreviews = append(j.needs.GitPreviews, GitPreview{j.dir, append(strings.Fields(command), more...)})
	}
	const diff = "diff --name-only --no-renames --no-relative -z"
	c := j.parse(sub, "* -mbBcC= --message= --create=", args)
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

// inRepository grants a write of git's own files. It returns their folder, or "".
func (j *judgement) inRepository() string {
	j.wrote = true
	gitDir := findGitDir(j.resolve("."))
	if !j.writable(j.resolve(".")) || gitDir != "" && !j.writable(j.resolve(gitDir)) {
		j.park("the repository at %s is outside the channel's writable roots", j.dir)
	}
	return gitDir
}

func findGitDir(dir string) string {
	for ; dir != "/"; dir = filepath.Dir(dir) {
		dotGit := filepath.Join(dir, ".git")
		if info, err := os.Stat(dotGit); err == nil && info.IsDir() {
			return dotGit
		}
		if linked, ok := strings.CutPrefix(textOf(dotGit), "gitdir: "); ok {
			return from(dir, linked)
		}
	}
	return ""
}

func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// textOf returns one of git's small files, or "" if it cannot be read.
func textOf(file string) string {
	content, _ := store.Read(file, store.MaxFile)
	return strings.TrimSpace(content.Text)
}

// commonDir returns the folder that a linked worktree shares with the main one, which is gitDir for the main one.
func commonDir(gitDir string) string { return from(gitDir, textOf(gitDir+"/commondir")) }

func onSideBranch(gitDir string) bool {
	branch, ok := strings.CutPrefix(textOf(gitDir+"/HEAD"), "ref: refs/heads/")
	common := commonDir(gitDir)
	return ok && common != gitDir && !among(branch, "main master trunk") &&
		textOf(common+"/refs/remotes/origin/HEAD") != "ref: refs/remotes/origin/"+branch
}

var remoteSection = regexp.MustCompile(`\[remote "([^"]+)"\][^[]*?\burl\s*=\s*"?([^\s"]+)`)

// remotes returns the addresses of the repository at hand, by name.
func (j *judgement) remotes() map[string]string {
	remotes := map[string]string{}
	if gitDir := findGitDir(j.resolve(".")); gitDir != "" {
		for _, m := range remoteSection.FindAllStringSubmatch(textOf(commonDir(gitDir)+"/config"), -1) {
			remotes[m[1]] = m[2]
		}
	}
	return remotes
}

// checkRemote checks the remote that args name, or else origin.
func (j *judgement) checkRemote(args []string) {
	remotes := j.remotes()
	if i := slices.IndexFunc(args, func(arg string) bool { return remotes[arg] != "" || isRemote(arg) }); i >= 0 {
		j.checkAddress(remotes[args[i]])
	} else {
		j.checkAddress(remotes["origin"])
	}
}

package shell

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/guard"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
)

const (
	harmlessDevices = "/dev/null /dev/stdin /dev/stdout /dev/stderr"
	// credentials lists the places in a home folder where logins are kept, besides the hosts' own.
	credentials = ".ssh .aws .gnupg .netrc .git-credentials .npmrc .pypirc .kube .docker .config/gh .config/gcloud"
	maxLinks    = 40
)

// files checks the paths that a command reads and writes.
type files struct {
	*findings
	Envelope
	// dir is the folder of the simple command at hand.
	dir string
	// written lists the paths that the command has changed so far, which globs do not see.
	written []string
	// placed lists the links and folders that the command puts in place. What lies beyond them cannot be looked up yet.
	placed []string
}

func (f *files) absolute(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return f.dir + "/" + name // not Join: a .. after a link starts where the link leads
}

// resolve follows name as the kernel would. Unlike store.Resolve, it follows a link to what does not exist yet.
func (f *files) resolve(name string) string {
	path, rest := "/", f.absolute(name)
	for links := 0; rest != "" && len(path) < 4096; {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		path = filepath.Join(path, part)
		if slices.Contains(f.placed, path) {
			f.park("it uses %s after putting it in place; do that in a second command", f.short(path))
		}
		if part == "" || path == "/proc/self" || among(path, harmlessDevices+" /dev/fd") { // these would lead into our own process
			continue
		}
		target, err := os.Readlink(path)
		if err != nil {
			continue
		}
		links++
		if links > maxLinks {
			f.park("%s leads through too many links", name)
			break
		}
		path, rest = filepath.Dir(path), target+"/"+rest
		if filepath.IsAbs(target) {
			path = "/"
		}
	}
	return path
}

// short writes a path in the tree from the tree.
func (f *files) short(path string) string { return strings.TrimPrefix(path, f.Channel.Tree+"/") }

// reach resolves a name that the command uses, and blocks it if it is hidden.
func (f *files) reach(name string) string {
	path := f.resolve(name)
	if f.hidden(path) {
		f.block("%s is out of this channel's reach: it is excluded, or holds settings or state", name)
	}
	return path
}

func (f *files) hidden(path string) bool { return guard.Under(path, f.Hidden...) }

func (f *files) read(names ...string) {
	for _, name := range names {
		path := f.reach(name)
		switch {
		case guard.Under(path, "/dev/tcp", "/dev/udp"):
			f.network = true
			f.park("%s opens a network connection", name)
		case guard.Under(path, "/dev") && path != "/dev" && !among(path, harmlessDevices+" /dev/zero /dev/urandom"):
			f.park("%s is a device", name)
		case guard.Under(path, "/proc") && strings.Count(path, "/") > 2:
			f.park("%s leads into a process", name)
		case hosts.IsLogin(f.Env, path):
			f.park("%s may hold credentials", name)
		}
		if inHome, ok := strings.CutPrefix(path, f.Env("HOME")+"/"); ok && guard.Under(inHome, strings.Fields(credentials)...) {
			f.park("%s may hold credentials", name)
		}
	}
}

// mention checks arguments whose meaning is not known, for any path in them.
func (f *files) mention(args ...string) {
	for _, arg := range args {
		f.read(f.pathsIn(arg)...)
	}
}

// pathsIn returns arg, and the ends of it that may be paths, as in --file=a, -fa, @a and HEAD:a.
func (f *files) pathsIn(arg string) []string {
	paths := []string{arg}
	if len(arg) > 2 && arg[0] == '-' && arg[1] != '-' {
		paths = append(paths, arg[2:])
	}
	for _, mark := range []string{"=", "@", ":", "file://"} {
		if _, end, _ := strings.Cut(arg, mark); end != "" && !strings.HasPrefix(end, "//") {
			paths = append(paths, f.Env.Expand(end))
		}
	}
	return paths
}

// cd returns where the shell is if it succeeds, and if it fails.
func (f *files) cd(args []string) (ok, failed folders) {
	here := folders{f.dir}
	if len(args) == 0 {
		args = []string{f.Env("HOME")}
	}
	if len(args) > 1 || strings.HasPrefix(args[0], "-") || !known(args[0]) {
		f.mention(args...)
		f.park("cd is followed only to one literal folder")
		return here, here
	}
	dir := filepath.Clean(f.absolute(args[0])) // cd takes .. by name
	f.read(dir)
	if info, err := os.Stat(dir); err == nil && info.IsDir() && !f.wrote && !strings.Contains(args[0], "..") {
		return folders{dir}, nil
	}
	if physical := f.reach(args[0]); physical != f.resolve(dir) { // bash tries this next
		return folders{dir, physical}, here
	}
	return folders{dir}, here
}

package sandbox

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/refine-tui/refine-tui/pipeline/internal/git"
	"github.com/refine-tui/refine-tui/pipeline/internal/guard"
)

// systemFolders are readable by every command. /run, /var, /home, /mnt and the like are not there at all.
var systemFolders = []string{
	"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/etc/resolv.conf", "/opt", "/nix/store", "/sys/devices/system/cpu",
}

// systemSecrets would be readable if the server ran as root.
var systemSecrets = []string{"/etc/shadow", "/etc/shadow-", "/etc/gshadow", "/etc/gshadow-", "/etc/ssh", "/etc/ssl/private"}

type access int

const (
	readOnly access = iota + 1
	readWrite
	layered // writable, but the writes land in a layer
	emptied // a folder that shows only what is mounted below it
	hidden
)

// layout is the sandbox's file system: each path has the access of the nearest mount at or above it.
type layout map[string]access

func (l layout) at(path string) access {
	for l[path] == 0 && path != "/" {
		path = filepath.Dir(path)
	}
	return l[path]
}

// cover mounts a path so that nothing below it has more access.
func (l layout) cover(path string, a access) {
	maps.DeleteFunc(l, func(below string, _ access) bool { return guard.Under(below, path) })
	l[path] = a
}

func (j Job) writable(path string) bool { return guard.Under(path, j.Writable...) }

// checkRoots refuses a policy whose meaning is unknown, or could be changed by its own commands.
func (j Job) checkRoots() error {
	for _, u := range j.Channel.Unchecked {
		if u.Key != "skills" && u.Key != "allow_read" {
			return fmt.Errorf("the channel's %s", u)
		}
	}
	tree := guard.Follow(j.Channel.Tree).End
	if !isDir(tree) || guard.Under(tree, j.Hidden...) {
		return fmt.Errorf("the channel's cwd %s is not a folder that it may use", j.Channel.Tree)
	}
	c := j.Channel
	for _, path := range slices.Concat([]string{c.Tree, c.Tree + ".worktrees", tree + ".worktrees"}, c.AllowWrite, c.AllowRead) {
		t := guard.Follow(path)
		if i := slices.IndexFunc(t.Links, j.writable); i >= 0 {
			return fmt.Errorf("the channel can change the link %s, and so what its policy allows; name %s there instead", t.Links[i], t.End)
		}
	}
	return nil
}

// readable lists what a command may read beside the writable roots.
func (j Job) readable(home string) []string {
	inHome := []string{".gitconfig", ".config/git/config", ".config/git/ignore", ".config/git/attributes"}
	if j.usesGitHub() {
		inHome = append(inHome, ".config/gh")
	}
	if j.usesAWS() {
		inHome = append(inHome, ".aws")
	}
	repository := git.DirsOf(j.Channel.Tree)
	tools := append(j.searchPath(), repository.Own, repository.Common)
	for _, name := range inHome {
		tools = append(tools, filepath.Join(home, name))
	}
	tools = slices.DeleteFunc(tools, func(path string) bool {
		t := guard.Follow(path)
		return guard.Under(home, t.End) || slices.ContainsFunc(t.Links, j.writable)
	})
	return slices.Concat(systemFolders, tools, j.Channel.AllowRead)
}

// mounts returns bubblewrap's arguments for the file system.
func (j Job) mounts(layers []layer) []string {
	home := guard.Follow(j.Env("HOME")).End
	named := j.readable(home)
	l := layout{}
	if home != "/" && !j.writable(home) && !guard.Under(home, j.Channel.AllowRead...) {
		l[home] = emptied
	}
	for _, path := range named {
		if end := guard.Follow(path).End; exists(end) && !j.writable(end) {
			l[end] = readOnly
		}
	}
	for _, root := range slices.Concat(j.Writable, j.Guarded.Trees) {
		switch {
		case root == "/dev" || !exists(root):
		case j.ReadOnly && j.Guarded.InTree(root):
			l[root] = readOnly
		default:
			l[root] = readWrite
		}
	}
	for _, layer := range layers {
		if parent := filepath.Dir(layer.root); layer.work == "" && l.at(parent) == readOnly {
			l.unpack(parent)
		}
		l.cover(layer.root, layered)
	}
	for _, path := range slices.Sorted(maps.Keys(j.Guarded.Places)) {
		if l.at(path) == readWrite && exists(path) {
			l.cover(path, readOnly)
		}
	}
	for _, path := range slices.Concat(j.Hidden, systemSecrets) {
		if l.at(path) != hidden && exists(path) {
			l.cover(path, hidden)
		}
	}
	l.pinParents()
	named = slices.Concat(named, j.Channel.AllowWrite, []string{j.Channel.Tree, j.Env("HOME"), j.Env("TMPDIR")})
	return append(l.arguments(named, layers), "--chdir", guard.Follow(j.Channel.Tree).End)
}

// unpack mounts a read-only folder entry by entry, which leaves room for a mount on a name that it lacks.
func (l layout) unpack(dir string) {
	l[dir] = emptied
	entries, _ := os.ReadDir(dir) // then the command could not list it either
	for _, e := range entries {
		if path := filepath.Join(dir, e.Name()); l[path] == 0 {
			l[path] = readOnly
		}
	}
}

// pinParents makes a mount of each writable folder above another mount, since a mount cannot be renamed.
func (l layout) pinParents() {
	for _, path := range slices.Collect(maps.Keys(l)) {
		for dir := filepath.Dir(path); l.at(dir) == readWrite && l[dir] == 0; dir = filepath.Dir(dir) {
			l[dir] = readWrite
		}
	}
}

// arguments mounts each path where it really is, so that nothing has a second name, and copies the links to the named ones.
func (l layout) arguments(named []string, layers []layer) []string {
	own := []string{"--dev", "/dev", "--proc", "/proc"}
	args, last := slices.Clone(own), []string{}
	isShown := func(path string) bool { return slices.Contains([]access{readOnly, readWrite, layered}, l.at(path)) }
	for _, path := range slices.Sorted(maps.Keys(l)) {
		target, _ := os.Readlink(path)
		switch a := l[path]; {
		case a == layered:
			args = append(args, layers[slices.IndexFunc(layers, func(l layer) bool { return l.root == path })].arguments()...)
		case a == readOnly && target != "":
			args = append(args, "--symlink", target, path)
		case a == readWrite:
			args = append(args, "--bind", path, path)
		case a == readOnly:
			args = append(args, "--ro-bind-try", path, path)
		case !isShown(filepath.Dir(path)) && a == hidden:
		case isDir(path):
			args, last = append(args, "--tmpfs", path), append(last, "--remount-ro", path)
		case a == hidden:
			args = append(args, "--ro-bind", "/dev/null", path)
		}
		if path == "/" {
			args = append(args, own...)
		}
	}
	links := map[string]bool{}
	for _, path := range named {
		for _, link := range guard.Follow(path).Links {
			if !links[link] && !isShown(link) && l.at(link) != hidden {
				args, links[link] = append(args, "--symlink", guard.Follow(link).End, link), true
			}
		}
	}
	if l["/"] == 0 {
		last = append(last, "--remount-ro", "/")
	}
	return append(args, last...)
}

package recheck

import (
	"crypto/sha1" //nolint:gosec // git's name for a file's content
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// branch is a ref of the git work tree at top.
type branch struct{ top, ref string }

// mergedBranch returns the branch that a skill of a git catalog comes from.
func mergedBranch(s model.Skill) branch {
	if strings.HasPrefix(s.Ref, "origin/") {
		return branch{s.Catalog, "refs/remotes/" + s.Ref}
	}
	return branch{s.Catalog, "refs/heads/" + s.Ref}
}

func (b branch) name(path string) string { return strings.TrimPrefix(path, b.top+"/") }

// git runs a command that only reads, without the user's configuration or a network.
func (b branch) git(args ...string) ([]byte, error) {
	cmd := exec.Command("git", append([]string{"--git-dir", ".git", "--literal-pathspecs", "-c", "core.fsmonitor=false"}, args...)...)
	cmd.Dir = b.top
	cmd.Env = []string{
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_NO_REPLACE_OBJECTS=1", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none",
	}
	return cmd.Output()
}

// exists reports whether there is something at path, on the disk or where the skill is merged.
func (s Skill) exists(path string) bool {
	if _, err := os.Stat(path); err == nil || os.IsPermission(err) {
		return true
	}
	b := mergedBranch(s.Skill)
	if s.Skill.Ref == "" || b.name(path) == path {
		return false
	}
	_, err := b.git("cat-file", "-e", b.ref+":"+b.name(path))
	return err == nil
}

// Date sets when each skill was last changed: by its commit if it is as committed, or else by its file.
// workTreeOf returns the git work tree that holds a folder.
func Date(skills []Skill, workTreeOf func(dir string) string) {
	paths, byBranch := make([]string, len(skills)), map[branch][]int{}
	for i, s := range skills {
		b := mergedBranch(s.Skill)
		if paths[i] = s.Skill.Path; s.Skill.Ref == "" {
			info, err := os.Stat(paths[i])
			if err != nil {
				continue
			}
			skills[i].Changed = info.ModTime()
			paths[i], _ = store.Resolve(paths[i]) // it was just found
			b = branch{workTreeOf(filepath.Dir(paths[i])), "HEAD"}
		}
		if _, err := os.Lstat(filepath.Join(b.top, ".git")); err == nil {
			byBranch[b] = append(byBranch[b], i)
		}
	}
	for b, members := range byBranch {
		var folders []string
		for _, i := range members {
			folders = append(folders, filepath.Dir(filepath.Dir(b.name(paths[i]))))
		}
		slices.Sort(folders)
		commits, cutAt := b.lastCommits(slices.Compact(folders)), b.shallowCommits()
		for _, i := range members {
			if c, ok := commits[b.name(paths[i])]; ok && (skills[i].Skill.Ref != "" || isBlob(paths[i], c.blob)) {
				skills[i].Changed, skills[i].HistoryCut = c.at, slices.Contains(cutAt, c.id)
			}
		}
	}
}

type commit struct {
	id   string
	at   time.Time
	blob string
}

// isBlob reports whether a file is the blob of that id, as it is or as git stores it under autocrlf.
func isBlob(path, id string) bool {
	content, _ := store.Read(path, store.MaxFile) // what cannot be read is no blob
	for _, text := range []string{content.Text, strings.ReplaceAll(content.Text, "\r\n", "\n")} {
		object := fmt.Appendf(nil, "blob %d\x00%s", len(text), text)
		if id == fmt.Sprintf("%x", sha1.Sum(object)) || id == fmt.Sprintf("%x", sha256.Sum256(object)) { //nolint:gosec // as above
			return true
		}
	}
	return false
}

// shallowCommits returns the commits at which a shallow clone's history is cut. Each seems to add every file.
func (b branch) shallowCommits() []string {
	file, _ := b.git("rev-parse", "--path-format=absolute", "--git-path", "shallow")
	ids, _ := os.ReadFile(strings.TrimSuffix(string(file), "\n")) // a whole clone has none
	return strings.Fields(string(ids))
}

// lastCommits returns, by name, the last commit of each file in some folders. Without git or a commit there are none.
func (b branch) lastCommits(folders []string) map[string]commit {
	out, _ := b.git(append([]string{
		"log", "--first-parent", "-m", "--root", "--raw", "-z", "--format=%ct %H", "--no-abbrev", "--no-renames", "--no-show-signature", "--no-ext-diff", "--no-color",
		b.ref, "--",
	}, folders...)...)
	commits := map[string]commit{}
	var c commit
	for field := range strings.SplitSeq(string(out), "\x00") {
		if c.blob != "" { // a name follows ":mode mode id id status"
			if _, newer := commits[field]; !newer {
				commits[field] = c
			}
			c.blob = ""
		} else if words := strings.Fields(field); len(words) == 5 {
			c.blob = words[3]
		} else if len(words) == 2 {
			seconds, _ := strconv.ParseInt(words[0], 10, 64) // git printed it
			c.at, c.id = time.Unix(seconds, 0), words[1]
		}
	}
	return commits
}

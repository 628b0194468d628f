package githubtest

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// git runs commands in the repository until one fails, and keeps that failure.
type git struct {
	*Server
	err error
}

func (s *Server) git() *git { return &git{Server: s} }

func (s *Server) command(args ...string) *exec.Cmd {
	cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir, cmd.Env = s.dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_INDEX_FILE=" + filepath.Join(s.scratch, "index")}
	return cmd
}

func (g *git) run(args ...string) string { return g.feed("", args...) }

func (g *git) feed(input string, args ...string) string {
	if g.err != nil {
		return ""
	}
	cmd := g.command(args...)
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.Output()
	if err != nil {
		g.err = fmt.Errorf("git %s: %w", args[0], err)
	}
	return strings.TrimSuffix(string(out), "\n")
}

// answer returns success, or failure if a command failed.
func (g *git) answer(status int, body any, failure answer) answer {
	if g.err != nil {
		return failure
	}
	return answer{status, body}
}

// resolve returns the id of a revision, or "".
func (s *Server) resolve(revision string) string {
	return s.git().run("rev-parse", "--verify", "--quiet", revision)
}

// getBlob breaks the lines of its base64, as GitHub does.
func (s *Server) getBlob(r request) answer {
	content, err := s.command("cat-file", "blob", r.PathValue("sha")).Output()
	if err != nil {
		return notFound()
	}
	var lines strings.Builder
	for part := range slices.Chunk(content, 45) {
		lines.WriteString(base64.StdEncoding.EncodeToString(part) + "\n")
	}
	return answer{http.StatusOK, object{"encoding": "base64", "content": lines.String()}}
}

func (s *Server) getRef(r request) answer {
	g, ref := s.git(), "refs/"+r.PathValue("ref")
	sha := g.run("show-ref", "--verify", "--hash", ref)
	return g.answer(http.StatusOK, object{"ref": ref, "object": object{"type": "commit", "sha": sha}}, notFound())
}

func (s *Server) createRef(r request) answer {
	g, ref, sha := s.git(), r.field("ref"), r.field("sha")
	if s.resolve(ref) != "" {
		return unprocessable("Reference already exists")
	}
	g.run("update-ref", ref, sha, "")
	return g.answer(http.StatusCreated, object{"ref": ref, "object": object{"type": "commit", "sha": sha}}, unprocessable("Reference update failed"))
}

func (s *Server) getTree(r request) answer {
	g, args := s.git(), []string{"ls-tree", "-z", "-t", r.PathValue("sha")}
	if r.URL.Query().Has("recursive") {
		args = append(args, "-r")
	}
	entries := []object{}
	for record := range strings.SplitSeq(g.run(args...), "\x00") {
		if about, path, found := strings.Cut(record, "\t"); found {
			fields := strings.Fields(about)
			entries = append(entries, object{"path": path, "mode": fields[0], "type": fields[1], "sha": fields[2]})
		}
	}
	truncated := s.rules.MaxListed > 0 && len(entries) > s.rules.MaxListed
	if truncated {
		entries = entries[:s.rules.MaxListed]
	}
	return g.answer(http.StatusOK, object{"sha": r.PathValue("sha"), "tree": entries, "truncated": truncated}, notFound())
}

func (s *Server) createTree(r request) answer {
	g := s.git()
	g.run("read-tree", "--empty")
	if base := r.field("base_tree"); base != "" {
		if s.resolve(base+"^{tree}") != base {
			return unprocessable("base_tree is not a valid tree oid")
		}
		g.run("read-tree", base)
	}
	for _, e := range r.body.Get("tree").Array() {
		path, mode, sha := e.Get("path").Str, e.Get("mode").Str, e.Get("sha").Str
		switch content := e.Get("content"); {
		case content.Exists() == e.Get("sha").Exists():
			return unprocessable("Must supply either tree.sha or tree.content")
		case content.Exists():
			sha = g.feed(content.Str, "hash-object", "-w", "--stdin")
		case sha == "": // null deletes a file, which must exist
			mode, sha = "0", g.run("rev-parse", "--verify", ":"+path)
		}
		g.feed(mode+" "+sha+"\t"+path+"\x00", "update-index", "-z", "--index-info")
	}
	return g.answer(http.StatusCreated, object{"sha": g.run("write-tree")}, unprocessable("GitRPC::BadObjectState"))
}

func (s *Server) getCommit(r request) answer {
	g, sha := s.git(), r.PathValue("sha")
	return g.answer(http.StatusOK, object{"sha": sha, "tree": object{"sha": g.run("rev-parse", "--verify", sha+"^{tree}")}}, notFound())
}

func (s *Server) createCommit(r request) answer {
	g, args := s.git(), []string{"commit-tree", r.field("tree")}
	for _, parent := range r.body.Get("parents").Array() {
		args = append(args, "-p", parent.Str)
	}
	return g.answer(http.StatusCreated, object{"sha": g.feed(r.field("message"), args...)}, unprocessable("Tree SHA does not exist"))
}

func (s *Server) compare(r request) answer {
	base, head, _ := strings.Cut(r.PathValue("range"), "...")
	g := s.git()
	return g.answer(http.StatusOK, object{"merge_base_commit": object{"sha": g.run("merge-base", base, head)}}, notFound())
}

func (s *Server) locateArchive(r request) answer {
	g := s.git()
	sha := g.run("rev-parse", "--verify", r.PathValue("ref")+"^{commit}")
	return g.answer(http.StatusFound, "http://codeload."+Host+"/"+Repo+"/legacy.tar.gz/"+sha, notFound())
}

func (s *Server) sendArchive(w http.ResponseWriter, r *http.Request) {
	archive, err := s.command("archive", "--format=tar.gz", "--prefix=acme-skills-0123abc/", r.PathValue("ref")).Output()
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "application/x-gzip")
	_, _ = w.Write(archive) // fails only if gh has gone
}

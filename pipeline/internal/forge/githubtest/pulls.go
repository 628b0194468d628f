package githubtest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"
)

type pull struct {
	Number    int        `json:"number"`
	URL       string     `json:"html_url"`
	State     string     `json:"state"` // a merged one is closed
	Title     string     `json:"title"`
	Body      string     `json:"body"`
	CreatedAt time.Time  `json:"created_at"`
	MergedAt  *time.Time `json:"merged_at"`
	Head      side       `json:"head"`
	Base      side       `json:"base"`
	User      object     `json:"user"`

	comments []object
}

type side struct {
	Ref string `json:"ref"`
	SHA string `json:"sha"`
}

func now() time.Time { return time.Now().UTC().Truncate(time.Second) }

func invalidPull(cause object) answer {
	cause["resource"] = "PullRequest"
	return answer{http.StatusUnprocessableEntity, object{"message": "Validation Failed", "errors": []object{cause}, "status": "422"}}
}

// current returns p, whose head follows its branch while it is open.
func (s *Server) current(p *pull) pull {
	if p.State == "open" {
		p.Head.SHA = cmp.Or(s.resolve("refs/heads/"+p.Head.Ref), p.Head.SHA)
	}
	return *p
}

func (s *Server) listPulls(r request) answer {
	state, head := cmp.Or(r.URL.Query().Get("state"), "open"), r.URL.Query().Get("head")
	found := []pull{}
	for _, p := range slices.Backward(s.pulls) {
		if (state == "all" || state == p.State) && (head == "" || head == owner+":"+p.Head.Ref) {
			found = append(found, s.current(p))
		}
	}
	return answer{http.StatusOK, found}
}

func (s *Server) createPull(r request) answer {
	at := func(branch string) side { return side{branch, s.resolve("refs/heads/" + branch)} }
	head, base := at(r.field("head")), at(r.field("base"))
	switch {
	case r.field("title") == "":
		return invalidPull(object{"field": "title", "code": "missing_field"})
	case head.SHA == "":
		return invalidPull(object{"field": "head", "code": "invalid"})
	case base.SHA == "":
		return invalidPull(object{"field": "base", "code": "invalid"})
	case s.git().run("merge-base", base.SHA, head.SHA) == head.SHA:
		return invalidPull(object{"code": "custom", "message": "No commits between " + base.Ref + " and " + head.Ref})
	case slices.ContainsFunc(s.pulls, func(p *pull) bool { return p.State == "open" && p.Head.Ref == head.Ref && p.Base.Ref == base.Ref }):
		return invalidPull(object{"code": "custom", "message": "A pull request already exists for " + owner + ":" + head.Ref + "."})
	}
	number := len(s.pulls) + 1
	p := pull{
		Number: number, URL: fmt.Sprintf("http://%s/%s/pull/%d", Host, Repo, number), State: "open",
		Title: r.field("title"), Body: r.field("body"), CreatedAt: now(), Head: head, Base: base,
		User: object{"login": "ana"},
	}
	s.pulls = append(s.pulls, new(p))
	return answer{http.StatusCreated, p}
}

func (s *Server) withPull(handle func(request, *pull) answer) func(request) answer {
	return func(r request) answer {
		number, err := strconv.Atoi(r.PathValue("number"))
		if err != nil || number < 1 || number > len(s.pulls) {
			return notFound()
		}
		return handle(r, s.pulls[number-1])
	}
}

func (s *Server) getPull(_ request, p *pull) answer { return answer{http.StatusOK, s.current(p)} }

func (s *Server) updatePull(r request, p *pull) answer {
	p.State = cmp.Or(r.field("state"), p.State)
	return s.getPull(r, p)
}

func (s *Server) createComment(r request, p *pull) answer {
	if utf8.RuneCountInString(r.field("body")) > 65536 {
		return unprocessable("Body is too long (maximum is 65536 characters)")
	}
	comment := object{"body": r.field("body"), "html_url": fmt.Sprintf("%s#issuecomment-%d", p.URL, len(p.comments)+1)}
	p.comments = append(p.comments, comment)
	return answer{http.StatusCreated, comment}
}

func (s *Server) listComments(_ request, p *pull) answer {
	return answer{http.StatusOK, append([]object{}, p.comments...)}
}

// mergePull squashes, and deletes the branch, which leaves the least trace of a request.
func (s *Server) mergePull(_ request, p *pull) answer {
	notMergeable := refusal(http.StatusMethodNotAllowed, "Pull Request is not mergeable")
	if p.State != "open" {
		return notMergeable
	}
	g, base := s.git(), "refs/heads/"+p.Base.Ref
	sha := g.feed(p.Title, "commit-tree", "-p", base, g.run("merge-tree", "--write-tree", base, s.current(p).Head.SHA))
	g.run("update-ref", base, sha)
	g.run("update-ref", "-d", "refs/heads/"+p.Head.Ref)
	if g.err == nil {
		p.State, p.MergedAt = "closed", new(now())
	}
	return g.answer(http.StatusOK, object{"sha": sha, "merged": true, "message": "Pull Request successfully merged"}, notMergeable)
}

// Package githubtest stands in for the REST API of one repository on GitHub, for the real gh to talk to.
//
// Paths, statuses and fields follow https://docs.github.com/rest. Answers have only the fields that are in use.
package githubtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// Where the repository is. gh keeps Host for development, and speaks plain HTTP to it.
const (
	Host = "github.localhost"
	Repo = owner + "/skills"
	// FormerRepo is what it was called before it was moved and renamed.
	FormerRepo = "ana/tricks"

	owner = "acme"
	token = "not-a-real-token"
)

// Server serves a git repository. Nothing that it does touches a work tree.
type Server struct {
	dir, scratch string
	http         http.Server

	mu    sync.Mutex
	pulls []*pull
	calls []string
	fault Fault
	rules Rules
}

// Rules say what the repository refuses.
type Rules struct {
	// ReadOnly takes the login's right to push, and AppToken makes it one for which GitHub lists no rights.
	ReadOnly, AppToken, Archived bool
	// Signed starts the name of each branch that takes only signed commits.
	Signed string
	// NoRulesets is a private repository on the free plan.
	NoRulesets bool
	// MaxListed, if set, is how many entries a tree's listing holds. GitHub's own limit is 100,000.
	MaxListed int
}

// Fault makes one call fail, by default with a 502.
type Fault struct {
	// Call counts from 1.
	Call int
	// Late lets the call take effect, and loses its answer.
	Late bool
	// Status and Message are the answer.
	Status  int
	Message string
}

// Start serves the repository in dir, and logs in the gh whose HOME is home. It listens on a Unix socket, to which
// that gh then sends every request for any host, so that a test cannot reach the network.
func Start(dir, home string) (*Server, error) {
	scratch, err := os.MkdirTemp("", "gh") // a socket's path must be short
	if err != nil {
		return nil, err
	}
	socket, config := filepath.Join(scratch, "socket"), filepath.Join(home, ".config", "gh")
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return nil, err
	}
	s := &Server{dir: dir, scratch: scratch}
	s.http.Handler = s.routes()
	go s.http.Serve(listener) //nolint:errcheck // it ends when the server is closed
	return s, cmp.Or(
		os.MkdirAll(config, 0o700),
		os.WriteFile(filepath.Join(config, "config.yml"), fmt.Appendf(nil, "version: \"1\"\nhttp_unix_socket: %q\n", socket), 0o600),
		os.WriteFile(filepath.Join(config, "hosts.yml"), fmt.Appendf(nil, "%s:\n  user: ana\n  oauth_token: %s\n", Host, token), 0o600),
	)
}

// Close stops the server.
func (s *Server) Close() error { return cmp.Or(s.http.Close(), os.RemoveAll(s.scratch)) }

// Inject sets the fault, or clears it, and starts the count of calls again.
func (s *Server) Inject(f Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fault, s.calls = f, nil
}

// Set replaces the rules.
func (s *Server) Set(r Rules) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rules = r
}

// Calls returns the method and path of each call since Inject.
func (s *Server) Calls() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.calls
}

type object = map[string]any

// request is a call, with its body read.
type request struct {
	*http.Request
	body gjson.Result
}

func (r request) field(name string) string { return r.body.Get(name).Str }

// answer is a status and a body, which is sent as JSON. The body of a redirect is its address.
type answer struct {
	status int
	body   any
}

func refusal(status int, message string) answer {
	return answer{status, object{"message": message, "documentation_url": "https://docs.github.com/rest", "status": strconv.Itoa(status)}}
}

func notFound() answer { return refusal(http.StatusNotFound, "Not Found") }

func unprocessable(message string) answer { return refusal(http.StatusUnprocessableEntity, message) }

func (s *Server) routes() http.Handler {
	const repo = " api." + Host + "/repos/" + Repo
	mux := http.NewServeMux()
	for pattern, handle := range map[string]func(request) answer{
		"/":                                func(request) answer { return notFound() },
		"GET" + repo:                       s.getRepository,
		"GET" + repo + "/git/ref/{ref...}": s.getRef,
		"POST" + repo + "/git/refs":        s.createRef,
		"GET" + repo + "/rules/branches/{branch...}": s.getRules,
		"GET" + repo + "/git/blobs/{sha}":            s.getBlob,
		"GET" + repo + "/git/trees/{sha}":            s.getTree,
		"POST" + repo + "/git/trees":                 s.createTree,
		"GET" + repo + "/git/commits/{sha}":          s.getCommit,
		"POST" + repo + "/git/commits":               s.createCommit,
		"GET" + repo + "/compare/{range}":            s.compare,
		"GET" + repo + "/tarball/{ref}":              s.locateArchive,
		"GET" + repo + "/pulls":                      s.listPulls,
		"POST" + repo + "/pulls":                     s.createPull,
		"GET" + repo + "/pulls/{number}":             s.withPull(s.getPull),
		"POST" + repo + "/issues/{number}/comments":  s.withPull(s.createComment),
		"GET" + repo + "/issues/{number}/comments":   s.withPull(s.listComments),
		"PATCH" + repo + "/pulls/{number}":           s.withPull(s.updatePull),
		"PUT" + repo + "/pulls/{number}/merge":       s.withPull(s.mergePull),
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			a := s.call(r, handle)
			if a.status == http.StatusFound {
				http.Redirect(w, r, fmt.Sprint(a.body), a.status)
				return
			}
			w.Header().Set("Content-Type", "application/json; charset=utf-8")
			w.WriteHeader(a.status)
			_ = json.NewEncoder(w).Encode(a.body) // fails only if gh has gone
		})
	}
	mux.HandleFunc("GET codeload."+Host+"/"+Repo+"/legacy.tar.gz/{ref}", s.sendArchive)
	mux.HandleFunc("api."+Host+"/repos/"+FormerRepo, redirect)
	mux.HandleFunc("api."+Host+"/repos/"+FormerRepo+"/", redirect)
	return mux
}

func redirect(w http.ResponseWriter, r *http.Request) {
	status := http.StatusTemporaryRedirect
	if r.Method == http.MethodGet {
		status = http.StatusMovedPermanently
	}
	http.Redirect(w, r, strings.Replace(r.URL.RequestURI(), FormerRepo, Repo, 1), status)
}

func (s *Server) getRepository(request) answer {
	return answer{http.StatusOK, object{
		"full_name": Repo, "default_branch": s.git().run("symbolic-ref", "--short", "HEAD"), "archived": s.rules.Archived,
		"permissions": object{"pull": !s.rules.AppToken, "push": !s.rules.AppToken && !s.rules.ReadOnly},
	}}
}

func (s *Server) getRules(r request) answer {
	rules := []object{{"type": "deletion"}}
	if s.rules.NoRulesets {
		return refusal(http.StatusForbidden, "Upgrade to GitHub Pro or make this repository public to enable this feature.")
	}
	if s.rules.Signed != "" && strings.HasPrefix(r.PathValue("branch"), s.rules.Signed) {
		rules = append(rules, object{"type": "required_signatures"})
	}
	return answer{http.StatusOK, rules}
}

// call is what every endpoint shares: the login, the body and the fault.
func (s *Server) call(r *http.Request, handle func(request) answer) answer {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls = append(s.calls, r.Method+" "+r.URL.Path)
	if r.Header.Get("Authorization") != "token "+token {
		return refusal(http.StatusUnauthorized, "Bad credentials")
	}
	body, err := io.ReadAll(r.Body)
	if err != nil || len(body) > 0 && !json.Valid(body) {
		return refusal(http.StatusBadRequest, "Problems parsing JSON")
	}
	call := request{r, gjson.ParseBytes(body)}
	if len(s.calls) != s.fault.Call {
		return handle(call)
	}
	if s.fault.Late {
		handle(call)
	}
	return refusal(cmp.Or(s.fault.Status, http.StatusBadGateway), cmp.Or(s.fault.Message, "Server Error"))
}

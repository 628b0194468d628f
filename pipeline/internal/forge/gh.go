package forge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/refine-tui/refine-tui/pipeline/internal/program"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// gh calls the REST API of one repository through the gh program, which holds the operator's login.
type gh struct {
	host, repo string
	env        settings.Env
}

// object is the body of a call.
type object = map[string]any

// exitLoggedOut is gh's exit code when it has no login.
const exitLoggedOut = 4

var errNotFound = errors.New("not found; check catalog.repo, and that your gh login may write there")

// ErrRateLimited says that GitHub wants no more calls for now. It may ban a client that goes on.
var ErrRateLimited = errors.New("GitHub's rate limit is reached; wait, and try again later")

func (g gh) String() string { return g.host + "/" + g.repo }

func (g gh) get(ctx context.Context, endpoint string, answer any) error {
	return g.exchange(ctx, http.MethodGet, endpoint, "", answer)
}

func (g gh) post(ctx context.Context, endpoint string, body object, answer any) error {
	return g.exchange(ctx, http.MethodPost, endpoint, store.Compact(body), answer)
}

func (g gh) exchange(ctx context.Context, method, endpoint, body string, answer any) error {
	out, err := g.api(ctx, method, endpoint, body)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(out.Bytes(), answer); err != nil {
		return fmt.Errorf("cannot read the answer from %s: %w", g, err)
	}
	return nil
}

// api makes one call. The endpoint starts below the repository, and is escaped already.
func (g gh) api(ctx context.Context, method, endpoint, body string) (*bytes.Buffer, error) {
	call := program.Call{
		Name: "gh", Input: strings.NewReader(body),
		Args: []string{"api", "--hostname=" + g.host, "--method=" + method, "repos/" + g.repo + endpoint},
		Env:  g.env.Environ("CLICOLOR_FORCE", "GH_FORCE_TTY", "GH_DEBUG", "DEBUG"), // each changes what gh prints
	}
	call.Env = append(call.Env, "GH_NO_UPDATE_NOTIFIER=1", "GH_PROMPT_DISABLED=1")
	if body != "" {
		call.Args = append(call.Args, "--input=-")
	}
	var out bytes.Buffer
	err := call.Run(ctx, g.env, &out)
	if exit, ok := errors.AsType[*program.ExitError](err); ok {
		return nil, g.explain(exit, out.String())
	}
	return &out, err
}

// rateLimit matches GitHub's first and second limits. Only its words tell either from another 403.
var rateLimit = regexp.MustCompile(`(?is)HTTP 429|(rate limit|abuse detection).*HTTP 403`)

// explain names the cause of a failed call. gh prints GitHub's answer on standard output, and its status on standard error.
func (g gh) explain(exit *program.ExitError, answer string) error {
	switch {
	case exit.Code == exitLoggedOut, strings.Contains(exit.Stderr, "HTTP 401"):
		return fmt.Errorf("gh is not logged in to %[1]s; run “gh auth login --hostname %[1]s” and try again", g.host)
	case strings.Contains(exit.Stderr, "HTTP 404"):
		return fmt.Errorf("%s: %w", g, errNotFound)
	case rateLimit.MatchString(exit.Stderr):
		return fmt.Errorf("%s: %w", g, ErrRateLimited)
	}
	detail := cmp.Or(gjson.Get(answer, "errors.0.message").Str, gjson.Get(answer, "errors.0").Raw)
	if !strings.Contains(exit.Stderr, detail) {
		return fmt.Errorf("%s: %w: %s", g, exit, detail)
	}
	return fmt.Errorf("%s: %w", g, exit)
}

// escape makes a branch part of an endpoint. gh would fill in a placeholder such as :owner, so colons are escaped too.
func escape(branch string) string {
	return strings.NewReplacer("%2F", "/", ":", "%3A").Replace(url.PathEscape(branch))
}

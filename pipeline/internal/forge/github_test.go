package forge

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/forge/githubtest"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func TestARetryFinishesTheSameRequest(t *testing.T) {
	t.Parallel()
	clean := newGitHub(t)
	clean.open()
	for i, call := range clean.server.Calls() {
		faults := []githubtest.Fault{{Call: i + 1}}
		if call[:4] == "POST" {
			faults = append(faults, githubtest.Fault{Call: i + 1, Late: true})
		}
		for _, fault := range faults {
			t.Run(fmt.Sprintf("%+v", fault), func(t *testing.T) {
				t.Parallel()
				f := newGitHub(t)
				f.server.Inject(fault)
				_, err := f.Open(t.Context(), request())
				storetest.WantError(t, err, "HTTP 502")
				f.want("the number", f.open().Number, 1)
				pulls := gjson.Parse(f.gh("/pulls?state=all"))
				f.want("the count of requests", pulls.Get("#").Int(), int64(1))
				f.want("the title", pulls.Get("0.title").Str, request().Title)
				f.want("the body", pulls.Get("0.body").Str, request().Body)
				f.want("the parent", f.git("rev-parse", branch+"^"), f.git("rev-parse", "main"))
				f.want("the tree", f.git("rev-parse", branch+"^{tree}"), clean.git("rev-parse", branch+"^{tree}"))
			})
		}
	}
}

func TestGitHubStates(t *testing.T) {
	t.Parallel()
	f := newGitHub(t)
	pr := f.open()
	f.want("the address", pr.URL, "http://github.localhost/acme/skills/pull/1")
	f.gh("/pulls/1", "--method=PATCH", "--raw-field=state=closed")
	f.wantState(pr, StateClosed)
	f.gh("/pulls/1", "--method=PATCH", "--raw-field=state=open")
	f.gh("/pulls/1/merge", "--method=PUT")
	f.wantState(pr, StateMerged)
	_, err := f.State(t.Context(), model.PullRequest{Number: 1, Branch: "from-another-catalog"})
	storetest.WantError(t, err, "is not the one")
}

func TestGitHubFailuresNameTheirCause(t *testing.T) {
	t.Parallel()
	f := newGitHub(t)
	r := request()
	r.Changes[0].After = model.Present("caf\xe9")
	f.wantRefusal(r, "not UTF-8")

	r = request()
	r.Title = ""
	_, err := f.Open(t.Context(), r)
	storetest.WantError(t, err, "HTTP 422", "title")

	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, err := f.Open(stopped, request()); !errors.Is(err, context.Canceled) {
		t.Errorf("once stopped: %v", err)
	}

	f.configure(settings.Catalog{Host: githubtest.Host, Repo: "acme/other"})
	f.wantRefusal(request(), "acme/other: not found")

	hosts := filepath.Join(f.env["HOME"], ".config/gh/hosts.yml")
	storetest.Write(t, hosts, githubtest.Host+":\n  user: ana\n  oauth_token: expired\n")
	f.wantRefusal(request(), "gh is not logged in", "gh auth login")
	storetest.Must(t, os.Remove(hosts))
	f.wantRefusal(request(), "gh is not logged in", "gh auth login")

	f.env["PATH"] = t.TempDir()
	f.wantRefusal(request(), "gh is not installed")
}

func TestARepositoryThatTakesNoRequestSaysSoBeforeDrafting(t *testing.T) {
	t.Parallel()
	f := newGitHub(t)
	for says, rules := range map[string]githubtest.Rules{
		"may not push": {ReadOnly: true}, "is archived": {Archived: true}, "only signed commits": {Signed: "skill/"},
	} {
		f.server.Set(rules)
		f.wantNoCheckout(says)
	}
	f.server.Set(githubtest.Rules{AppToken: true, NoRulesets: true})
	f.checkout()
}

func TestAnUnsignedCommitIsSaidBeforehand(t *testing.T) {
	t.Parallel()
	f := newGitHub(t)
	f.server.Set(githubtest.Rules{Signed: "main"})
	f.checkout("main takes only signed commits")
	f.server.Set(githubtest.Rules{Signed: "release/"})
	f.checkout()
	f.git("config", "--global", "commit.gpgsign", "true")
	f.checkout("commit.gpgsign is set")
}

func TestARenamedRepositoryTakesTheRequest(t *testing.T) {
	t.Parallel()
	f := newGitHub(t)
	f.configure(settings.Catalog{Host: githubtest.Host, Repo: githubtest.FormerRepo})
	f.checkout("is now called " + githubtest.Repo)
	f.wantState(f.open(), StateOpen)
}

func TestARateLimitStopsTheCalls(t *testing.T) {
	t.Parallel()
	f := newGitHub(t)
	for _, fault := range []githubtest.Fault{
		{Call: 1, Status: 403, Message: "API rate limit exceeded for user ID 1."},
		{Call: 2, Status: 403, Message: "You have exceeded a secondary rate limit. Please wait a few minutes."},
		{Call: 3, Status: 429, Message: "Too Many Requests"},
	} {
		f.server.Inject(fault)
		if _, err := f.Checkout(t.Context(), t.TempDir()); !errors.Is(err, ErrRateLimited) {
			t.Errorf("after %+v: %v", fault, err)
		}
		f.want("the count of calls", len(f.server.Calls()), fault.Call)
	}
	f.server.Inject(githubtest.Fault{Call: 1, Status: 403, Message: "Resource protected by organization SAML enforcement."})
	f.wantNoCheckout("SAML")
}

package shell

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/policy"
)

var (
	remoteAddress = regexp.MustCompile(`(?i)^((https?|ssh|git|ftp|s3|git\+\w+)://|[\w.-]+@[\w.-]+:)`)
	githubAddress = regexp.MustCompile(`(?i)^(?:[\w+]+://)?(?:[^/@]*@)?` +
		`(api\.github\.com|(?:www\.|codeload\.|ssh\.)?github\.com|raw\.githubusercontent\.com)` +
		`\.?(?::\d+/|[:/])([^?#]*)`)
)

// remotes checks the repositories and accounts that a command reaches against those of the channel.
type remotes struct {
	*findings
	channel policy.Channel
	files   *files
}

func isRemote(arg string) bool { return remoteAddress.MatchString(arg) }

func matchesAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		ok, _ := path.Match(strings.ToLower(glob), strings.ToLower(name)) // a broken glob allows nothing
		return ok || glob == "*"
	})
}

// checkAddress blocks the address of a GitHub repository that is not the channel's. It reports whether address names a repository.
func (r *remotes) checkAddress(address string) bool {
	m := githubAddress.FindStringSubmatch(address)
	if m == nil {
		return false
	}
	route, err := url.PathUnescape(m[2])
	if err != nil {
		r.park("%s has a broken %% escape", address)
	}
	parts := strings.Split(path.Clean("/" + route)[1:], "/")
	if strings.EqualFold(m[1], "api.github.com") {
		if parts[0] == "repositories" && len(r.channel.GitHubRepos) > 0 {
			r.park("a repository's number cannot be checked; name it as repos/OWNER/NAME")
		}
		if !strings.EqualFold(parts[0], "repos") {
			return false
		}
		parts = parts[1:]
	}
	if len(parts) < 2 {
		return false
	}
	r.checkRepository(parts[0] + "/" + parts[1])
	return true
}

// checkRepository takes a repository as gh does: OWNER/NAME, with or without a host.
func (r *remotes) checkRepository(name string) {
	switch allowed := r.channel.GitHubRepos; {
	case strings.Count(name, "/") > 1 || isRemote(name):
		if !r.checkAddress(name) {
			r.park("%s is not a repository on github.com", name)
		}
	case len(allowed) == 0:
	case name == "{owner}/{repo}" || name == ":owner/:repo":
		r.checkOwnRemotes()
	case !known(name) || !strings.Contains(name, "/") || strings.ContainsAny(name, "{["):
		r.park("the repository cannot be checked; write it out as OWNER/NAME")
	case !matchesAny(allowed, strings.TrimSuffix(name, ".git")):
		r.block("the repository %s is outside this channel's github_repos (%s)", name, strings.Join(allowed, ", "))
	}
}

func (r *remotes) checkProfile(profile string) {
	if allowed := r.channel.AWSProfile; allowed != "" && profile != allowed && known(profile) {
		r.block("the AWS profile %s is not this channel's, which is %s", profile, allowed)
	}
}

// addresses returns the addresses of the repository at hand, by name.
func (r *remotes) addresses() map[string]string {
	if dirs, ok := r.files.repository(); ok {
		return dirs.RemoteAddresses()
	}
	return nil
}

// checkRemote checks the remote that args name, or else origin.
func (r *remotes) checkRemote(args []string) {
	remotes := r.addresses()
	if i := slices.IndexFunc(args, func(arg string) bool { return remotes[arg] != "" || isRemote(arg) }); i >= 0 {
		r.checkAddress(remotes[args[i]])
	} else {
		r.checkAddress(remotes["origin"])
	}
}

// checkOwnRemotes checks the repository that gh takes when none is named.
func (r *remotes) checkOwnRemotes() {
	remotes := r.addresses()
	for _, name := range []string{"upstream", "github", "origin"} { // in gh's order
		if r.checkAddress(remotes[name]) {
			return
		}
	}
	for _, address := range remotes {
		r.checkAddress(address)
	}
}

// checkSearch parks a search of all that the token sees, in a channel that is held to some repositories.
func (r *remotes) checkSearch(args []string) {
	if len(r.channel.GitHubRepos) > 0 && !slices.ContainsFunc(args, repoQualifier.MatchString) {
		r.park("the search reaches beyond this channel's github_repos; name a repository")
	}
}

package shell

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	remoteAddress = regexp.MustCompile(`(?i)^((https?|ssh|git|ftp|s3|git\+\w+)://|[\w.-]+@[\w.-]+:)`)
	githubAddress = regexp.MustCompile(`(?i)^(?:[\w+]+://)?(?:[^/@]*@)?(api\.github\.com|(?:www\.|codeload\.|ssh\.)?github\.com|raw\.githubusercontent\.com)\.?(?::\d+/|[:/])([^?#]*)`)
	plainURL      = regexp.MustCompile(`(?i)^https?://([a-z0-9.-]+)(:\d+)?([/?#][^\s{}\\]*)?$`)
)

func isRemote(arg string) bool { return remoteAddress.MatchString(arg) }

func matchesAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		ok, _ := path.Match(strings.ToLower(glob), strings.ToLower(name)) // a broken glob allows nothing
		return ok || glob == "*"
	})
}

// checkAddress blocks the address of a GitHub repository that is not the channel's. It reports whether address names a repository.
func (j *judgement) checkAddress(address string) bool {
	m := githubAddress.FindStringSubmatch(address)
	if m == nil {
		return false
	}
	route, err := url.PathUnescape(m[2])
	if err != nil {
		j.park("%s has a broken %% escape", address)
	}
	parts := strings.Split(path.Clean("/" + route)[1:], "/")
	if strings.EqualFold(m[1], "api.github.com") {
		if parts[0] == "repositories" && len(j.Channel.GitHubRepos) > 0 {
			j.park("a repository's number cannot be checked; name it as repos/OWNER/NAME")
		}
		if !strings.EqualFold(parts[0], "repos") {
			return false
		}
		parts = parts[1:]
	}
	if len(parts) < 2 {
		return false
	}
	j.checkRepository(parts[0] + "/" + parts[1])
	return true
}

// checkRepository takes a repository as gh does: OWNER/NAME, with or without a host.
func (j *judgement) checkRepository(name string) {
	switch allowed := j.Channel.GitHubRepos; {
	case strings.Count(name, "/") > 1 || isRemote(name):
		if !j.checkAddress(name) {
			j.park("%s is not a repository on github.com", name)
		}
	case len(allowed) == 0:
	case name == "{owner}/{repo}" || name == ":owner/:repo":
		j.checkOwnRemotes()
	case !known(name) || !strings.Contains(name, "/") || strings.ContainsAny(name, "{["):
		j.park("the repository cannot be checked; write it out as OWNER/NAME")
	case !matchesAny(allowed, strings.TrimSuffix(name, ".git")):
		j.block("the repository %s is outside this channel's github_repos (%s)", name, strings.Join(allowed, ", "))
	}
}

const curlFlags flags = "-sSfLIivgG46N -HAXmowre= --silent --show-error --fail --fail-with-body --location --head --include --verbose --compressed " +
	"--globoff --get --header= --user-agent= --request= --max-time= --connect-timeout= --retry= --output= --write-out= --range= --url="

func (j *judgement) curl(args []string) {
	j.network = true
	c := j.parse("curl", curlFlags, args)
	for _, o := range c.given {
		switch {
		case !among(o.flag, "-w --write-out") && strings.ContainsFunc(o.value, breaksLine):
			j.park("curl %s holds a control character, which could add a request of its own", o.flag)
		case among(o.flag, "-L --location") && !slices.Contains(j.Channel.AllowDomains, "*"):
			j.park("curl %s follows a redirect to any host; leave it out, and ask for the new address", o.flag)
		case among(o.flag, "-X --request") && !among(o.value, "GET HEAD"):
			j.park("curl with the method %s is not a read", o.value)
		case among(o.flag, "-o --output") && !among(o.value, "- /dev/null"):
			j.opaque([]string{o.value}, "curl %s saves the response to a file", o.flag)
		case strings.HasPrefix(o.value, "@") || strings.Contains(o.value, "%output{") || overridesRequest.MatchString(o.value):
			j.opaque([]string{o.value}, "curl %s uses a file, or changes the request's host or method", o.flag)
		}
	}
	for _, address := range append(c.values("--url"), c.operands...) {
		j.checkAddress(address)
		if m := plainURL.FindStringSubmatch(address); m == nil {
			j.opaque([]string{address}, "%s is not a plain http or https URL", address)
		} else if !matchesAny(j.Channel.AllowDomains, m[1]) {
			j.park("%s is not in this channel's allow_domains", m[1])
		}
	}
}

// overridesRequest matches a header that sends a request elsewhere, or makes it more than a GET.
var overridesRequest = regexp.MustCompile(`(?i)^\s*(host|x-[\w-]*method[\w-]*)\s*[:;]`)

func breaksLine(r rune) bool { return unicode.IsControl(r) && r != '\t' }

const awsGlobals flags = "* --profile= --region= --output= --query= --color= --no-cli-pager --cli-read-timeout= --cli-connect-timeout= " +
	"!--endpoint-url !--ca-bundle !--no-verify-ssl !--debug !--with-decryption !--cli-input-json !--cli-input-yaml !--include-value !--include-values"

var (
	awsRead = regexp.MustCompile(`^(ls$|(list|get|describe|head|filter|lookup)-)`)
	// awsSensitive matches the reads that return a credential or save a file.
	awsSensitive = regexp.MustCompile(`^get-(.*(secret|token|password|credential|login|auth|access-details|api-key).*|parameters?(-by-path|-history)?|object(-torrent)?|media|export|sdk|job-output)$`)
)

func (j *judgement) aws(args []string) {
	j.network = true
	c := j.parse("aws", awsGlobals, args)
	for i, arg := range args { // the CLI takes any abbreviation of --profile
		if flag, value, attached := strings.Cut(arg, "="); len(flag) > 2 && strings.HasPrefix("--profile", flag) { //nolint:gocritic // flag is the prefix
			if !attached {
				value, _ = first(args[i+1:])
			}
			j.checkProfile(value)
		} else if strings.Contains(arg, "file://") || strings.Contains(arg, "fileb://") {
			j.opaque([]string{strings.Replace(arg, "fileb:", "file:", 1)}, "aws would send the file %s", arg)
		}
	}
	service, rest := first(j.leading("aws", awsGlobals, args).operands)
	operation, rest := first(j.leading("aws", awsGlobals, rest).operands)
	outfile, _ := first(rest)
	switch {
	case service == "" && c.has("--version"):
	case !awsRead.MatchString(operation) || service == "configure":
		j.opaque(args, "aws %s %s is not a read", service, operation)
	case awsSensitive.MatchString(operation) || operation != "ls" && outfile != "" && outfile[0] != '-':
		j.opaque(args, "aws %s %s can return a credential or save a file", service, operation)
	}
}

func (j *judgement) checkProfile(profile string) {
	if allowed := j.Channel.AWSProfile; allowed != "" && profile != allowed && known(profile) {
		j.block("the AWS profile %s is not this channel's, which is %s", profile, allowed)
	}
}

package shell

import (
	"regexp"
	"slices"
	"strings"
)

// ghReads maps a command to its verbs that only read.
var ghReads = map[string]string{
	"pr": "list ls view status diff checks", "issue": "list ls view status", "repo": "list view", "run": "list view watch",
	"workflow": "list view", "release": "list view", "label": "list", "cache": "list", "auth": "status",
	"search": "issues prs repos code commits",
}

const (
	ghFlags    flags = "* -Rb= --repo= --branch= --jq= --json= --search= --title= --body= !--web !--show-token !--hostname"
	ghAPIFlags flags = "-i -XfFHqtp= --method= --raw-field= --field= --header= --jq= --template= " +
		"--preview= --cache= --paginate --slurp --include --silent"
)

var (
	repoQualifier = regexp.MustCompile(`(?:^|[\s=+(])repo:([\w.-]+/[\w.-]+)`)
	// jqEnvironment matches a filter that prints the environment, and the token in it.
	jqEnvironment = regexp.MustCompile(`\$ENV|(^|[\s|(=,\[{:])env($|[.|)\[\]}]| *\|)`)
)

func (p *programs) gh(args []string) {
	p.network = true
	for _, arg := range args {
		for _, m := range repoQualifier.FindAllStringSubmatch(arg, -1) {
			p.remotes.checkRepository(m[1])
		}
		if jqEnvironment.MatchString(arg) && arg != "env" || arg == "env" && anyAmong(args, "-q --jq") {
			p.park("gh would print its environment, which may hold a token")
		}
	}
	if command, rest := first(args); command == "api" {
		p.ghAPI(rest)
		return
	}
	c := p.parse("gh", ghFlags, args)
	command, rest := first(p.leading("gh", "-R= --repo= --version", args).operands)
	verb, _ := first(p.leading("gh", "-R= --repo=", rest).operands)
	repositories := c.values("-R", "--repo")
	for _, operand := range c.operands {
		if isRemote(operand) || command == "repo" && strings.Contains(operand, "/") && len(repositories) == 0 {
			repositories = append(repositories, operand)
		}
	}
	for _, list := range repositories {
		for repository := range strings.SplitSeq(list, ",") {
			p.remotes.checkRepository(repository)
		}
	}
	if command == "repo" && verb == "view" && len(c.operands) > 2 && len(repositories) == 0 {
		p.remotes.checkRepository(c.operands[2])
	}
	if len(repositories) == 0 && !among(command, "auth search status version") && command != "" {
		p.remotes.checkOwnRemotes()
	}
	if command == "search" && len(repositories) == 0 {
		p.remotes.checkSearch(args)
	}
	switch {
	case command == "auth" && c.has("-t"), c.has("-w") && command != "run":
		p.park("gh %s %s would show a token or open a browser", command, verb)
	case !among(verb, ghReads[command]) && command != "" && !among(command, "status version"):
		p.unchecked(slices.DeleteFunc(slices.Clone(args), isRemote), "gh %s %s is not a read", command, verb)
	}
}

func (p *programs) ghAPI(args []string) {
	c := p.parse("gh api", ghAPIFlags, args)
	methods := c.values("-X", "--method")
	if len(methods) == 0 && c.has("-f", "-F", "--raw-field", "--field") {
		p.park("gh api with fields sends a POST; add -X GET to read")
	}
	for _, method := range methods {
		if !among(strings.ToUpper(method), "GET HEAD") {
			p.park("gh api with the method %s is not a read", method)
		}
	}
	for _, field := range c.values("-F", "--field") {
		if _, file, ok := strings.Cut(field, "=@"); ok {
			p.files.read(file)
			p.park("gh api -F would send the file %s", file)
		}
	}
	for _, header := range c.values("-H", "--header", "-p", "--preview") {
		if overridesRequest.MatchString(header) || strings.ContainsFunc(header, breaksLine) {
			p.park("a header changes the request's host or method, or holds a control character")
		}
	}
	for _, endpoint := range c.operands {
		route := strings.TrimPrefix(strings.TrimPrefix(endpoint, "https://api.github.com/"), "/")
		switch {
		case strings.Contains(route, "://"):
			p.remotes.checkAddress(route)
			p.park("%s is not GitHub's API", endpoint)
		case strings.HasPrefix(route, "graphql"):
			p.park("a graphql query can write, and its repositories cannot be checked")
		case strings.HasPrefix(route, "search/"):
			p.remotes.checkSearch(args)
		}
		p.remotes.checkAddress("api.github.com/" + route)
	}
}

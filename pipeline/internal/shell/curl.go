package shell

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var plainURL = regexp.MustCompile(`(?i)^https?://([a-z0-9.-]+)(:\d+)?([/?#][^\s{}\\]*)?$`)

const curlFlags flags = "-sSfLIivgG46N -HAXmowre= --silent --show-error --fail --fail-with-body --location --head --include --verbose --compressed " +
	"--globoff --get --header= --user-agent= --request= --max-time= --connect-timeout= --retry= --output= --write-out= --range= --url="

func (p *programs) curl(args []string) {
	p.network = true
	c := p.parse("curl", curlFlags, args)
	for _, o := range c.given {
		switch {
		case !among(o.flag, "-w --write-out") && strings.ContainsFunc(o.value, breaksLine):
			p.park("curl %s holds a control character, which could add a request of its own", o.flag)
		case among(o.flag, "-L --location") && !slices.Contains(p.channel.AllowDomains, "*"):
			p.park("curl %s follows a redirect to any host; leave it out, and ask for the new address", o.flag)
		case among(o.flag, "-X --request") && !among(o.value, "GET HEAD"):
			p.park("curl with the method %s is not a read", o.value)
		case among(o.flag, "-o --output") && !among(o.value, "- /dev/null"):
			p.unchecked([]string{o.value}, "curl %s saves the response to a file", o.flag)
		case strings.HasPrefix(o.value, "@") || strings.Contains(o.value, "%output{") || overridesRequest.MatchString(o.value):
			p.unchecked([]string{o.value}, "curl %s uses a file, or changes the request's host or method", o.flag)
		}
	}
	for _, address := range append(c.values("--url"), c.operands...) {
		p.remotes.checkAddress(address)
		if m := plainURL.FindStringSubmatch(address); m == nil {
			p.unchecked([]string{address}, "%s is not a plain http or https URL", address)
		} else if !matchesAny(p.channel.AllowDomains, m[1]) {
			p.park("%s is not in this channel's allow_domains", m[1])
		}
	}
}

// overridesRequest matches a header that sends a request elsewhere, or makes it more than a GET.
var overridesRequest = regexp.MustCompile(`(?i)^\s*(host|x-[\w-]*method[\w-]*)\s*[:;]`)

func breaksLine(r rune) bool { return unicode.IsControl(r) && r != '\t' }

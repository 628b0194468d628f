package shell

import (
	"regexp"
	"strings"
)

const awsGlobals flags = "* --profile= --region= --output= --query= --color= --no-cli-pager --cli-read-timeout= --cli-connect-timeout= " +
	"!--endpoint-url !--ca-bundle !--no-verify-ssl !--debug !--with-decryption !--cli-input-json !--cli-input-yaml !--include-value !--include-values"

var (
	awsRead = regexp.MustCompile(`^(ls$|(list|get|describe|head|filter|lookup)-)`)
	// awsSensitive matches the reads that return a credential or save a file.
	awsSensitive = regexp.MustCompile(`^get-(.*(secret|token|password|credential|login|auth|access-details|api-key).*` +
		`|parameters?(-by-path|-history)?|object(-torrent)?|media|export|sdk|job-output)$`)
)

func (p *programs) aws(args []string) {
	p.network = true
	c := p.parse("aws", awsGlobals, args)
	for i, arg := range args { // the CLI takes any abbreviation of --profile
		if flag, value, attached := strings.Cut(arg, "="); len(flag) > 2 && strings.HasPrefix("--profile", flag) { //nolint:gocritic // flag is the prefix
			if !attached {
				value, _ = first(args[i+1:])
			}
			p.remotes.checkProfile(value)
		} else if strings.Contains(arg, "file://") || strings.Contains(arg, "fileb://") {
			p.unchecked([]string{strings.Replace(arg, "fileb:", "file:", 1)}, "aws would send the file %s", arg)
		}
	}
	service, rest := first(p.leading("aws", awsGlobals, args).operands)
	operation, rest := first(p.leading("aws", awsGlobals, rest).operands)
	outfile, _ := first(rest)
	switch {
	case service == "" && c.has("--version"):
	case !awsRead.MatchString(operation) || service == "configure":
		p.unchecked(args, "aws %s %s is not a read", service, operation)
	case awsSensitive.MatchString(operation) || operation != "ls" && outfile != "" && outfile[0] != '-':
		p.unchecked(args, "aws %s %s can return a credential or save a file", service, operation)
	}
}

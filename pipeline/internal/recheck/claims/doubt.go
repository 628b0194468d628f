package claims

import (
	"regexp"
	"slices"
	"strings"
)

// A program, a reviewer and a remote can each ask or refuse, in the words that are also used of a host.
var (
	namesHost = lazily(`\b(?:park(?:s|ed)?|cards?|channel|sandbox|claude code|shmobster|(?:the|this) host|(?:the|this|our|by) policy` +
		`|by (?:the |our )?settings|permission (?:prompts?|rules?)|deny rules?|allow-?list(?:ed)?)\b`)
	namesAnother = lazily(`\b(?:reviewers?|(?:a|code) review|maintainers?|(?:code ?)?owners?|protect(?:ed|ion)|hooks?|server|remote|interactive(?:ly)?)\b`)

	flag       = lazily("(?:^|[ `(])--?[a-zA-Z]")
	saysYes    = lazily("[ `](?:-y|--?(?:yes|assume-yes|auto-approve|no-?confirm|no-input|non-?interactive|require-approval))\\b")
	asksItself = lazily(`^(?:(?:terraform|tofu|terragrunt) (?:apply|destroy)|(?:npx )?cdk (?:deploy|destroy)|pulumi (?:up|destroy)|(?:gh pr|glab mr) merge)\b`)
	remote     = lazily(`^(?:git (?:-C \S+ )?(?:push|pull|fetch|clone|ls-remote)|(?:docker|podman) (?:push|pull|login)` +
		`|(?:npm|pnpm|yarn|cargo|poetry|uv) (?:publish|unpublish|login)` +
		`|gh|glab|curl|wget|ssh|scp|rsync|aws|az|gcloud|kubectl|helm|terraform|ansible|psql|mysql)(?: |$)`)
)

// mayBeAnothers reports whether what a sentence of a passage claims may be the doing of something other than the host.
func (c Claim) mayBeAnothers(s sentence, p *passage) bool {
	switch {
	case c.Says == Fails || namesHost().MatchString(s.words):
		return false
	case namesAnother().MatchString(s.words):
		return true
	case c.Says == Blocked:
		return c.isAbout(remote())
	default:
		return c.isAbout(asksItself()) || saysYes().MatchString(p.prose) || c.Says == Parks && c.offersFlag(s)
	}
}

func (c Claim) isAbout(kind *regexp.Regexp) bool {
	return slices.ContainsFunc(c.Commands, func(command Command) bool { return kind.MatchString(assignments().ReplaceAllString(command.Text, "")) })
}

// offersFlag reports whether a sentence has a flag on its own, or added to the claim's command.
func (c Claim) offersFlag(s sentence) bool {
	rest := s.text
	for _, other := range s.commands {
		isLonger := slices.ContainsFunc(c.Commands, func(own Command) bool { return strings.HasPrefix(other.Text, own.Text+" ") })
		if !isLonger {
			rest = strings.Replace(rest, other.Text+"`", "`", 1)
		}
	}
	return flag().MatchString(rest)
}

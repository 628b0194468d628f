package apply

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Apply's own statement of the surface. It shares nothing with the gate's, so one careless edit cannot open both.
var (
	writable = regexp.MustCompile(`^(skills|packages/[^/]+/skills|packages/subagents/agents|\.(orphus|atomic|pi)/(skills|agents)|` +
		`(\.claude|plugins/[^/]+)/(skills|agents|commands)|\.(agents|codex|gemini|hermes|opencode|github|cursor)/skills)/`)
	personal = regexp.MustCompile(`^~/(\.claude/(skills|agents|commands)|\.(orphus|atomic|pi)/agent/(skills|agents)|` +
		`(\.(agents|codex|gemini|hermes|copilot|cursor)|\.config/opencode)/skills)/`)
	markdown  = regexp.MustCompile(`(?i)\.md$`)
	forbidden = regexp.MustCompile(`(?i)(^|/)(\.git/|(claude(\.local)?|agents(\.override)?|gemini|(?-i:MEMORY)|skills/memory|agents/retrospective)\.md$)|` +
		`^memory\.md$|^packages/coding-agent/src/core/(system-prompt|prompt-templates|agent-session-prompt)`)
)

// What a person may write in their own name is wider. An import or a hook can make any file an agent file, so this
// statement says what never is one.
var neverOwn = regexp.MustCompile(`(?i)(^|/)\.git(/|$)|^~/[^/]+/(agent/)?(plugins/cache/|(\.credentials|auth|oauth_creds)\.json$)`)

// checkSurface refuses a file that a proposal may not change.
func (d Destination) checkSurface(name string) error {
	open := d.IsProject && (writable.MatchString(name) || personal.MatchString(name))
	added := slices.ContainsFunc(d.Surface, func(dir string) bool { return doublestar.MatchUnvalidated(dir+"/**", name) })
	if (open || added && !isPersonal(name)) && markdown.MatchString(name) && !forbidden.MatchString(name) {
		return nil
	}
	return model.Refuse("%s is not a file that a proposal may change, and will not be written", name)
}

// checkOwn refuses a file that not even an own edit or a put-back may change.
func (d Destination) checkOwn(name string) error {
	at, err := d.placeOf(name)
	if err != nil {
		return err
	}
	holds := func(ours string) bool {
		resolved, _ := store.Resolve(ours) // no target lies in what cannot be resolved
		return resolved != "" && strings.HasPrefix(at.path()+"/", resolved+"/")
	}
	if !d.IsProject || neverOwn.MatchString(name) || holds(string(d.State)) || slices.ContainsFunc(d.OwnPlaces(), holds) {
		return model.Refuse("%s is no agent file that refine-tui may write, and will not be written", name)
	}
	return nil
}

// checkTarget holds a file to the statement that the record was made under.
func (p *planner) checkTarget(name string) error {
	if p.record.Own != "" {
		return p.to.checkOwn(name)
	}
	return p.to.checkSurface(name)
}

package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
)

// definition judges the change as a host reads it that finds the file under name.
func (j *judgement) definition(format *definition.Format, name string, after map[string]model.Content) {
	project := j.tree.project()
	was, now := project.Read(format, name, j.Change.Before), j.then.project().Read(format, name, j.Change.After)
	if was.IsNotes() || !slices.Contains(project.FormatsOf(name), format) {
		was = project.Read(format, name, model.Content{})
	}
	if now.Exists && !now.Loads() && !now.IsNotes() && (was.Loads() || !was.Exists) {
		reader := cmp.Or(hosts.Get(format.Host).Name, "a skill host")
		detail := fmt.Sprintf("%s would not load this %s: %s", reader, format.Kind, now.Fault)
		j.Verdict.Object(model.Finding{Rule: model.BrokenDefinition, Detail: detail, Line: now.FaultLine})
	}
	if !was.Exists && now.Loads() && now.Description() != "" {
		j.effect(model.Consequence{Kind: model.Changes, Text: "description: " + now.Description()})
	}
	for _, f := range definition.Warnings(was, now) {
		j.add(f, j.Verdict.Warn)
	}
	if format.Kind != definition.Agent {
		j.differences("", definition.Compare(was, now))
		j.skillName(was, now, after)
		if strings.HasPrefix(name, ".agents/") {
			j.skillAsAgent(name)
		}
		return
	}

	for _, d := range []definition.Definition{was, now} {
		if d.Exists && !d.IsNotes() && strings.EqualFold(d.Name(), proposer) {
			detail := fmt.Sprintf("%s answers to “%s”, the agent that writes proposals", name, d.Name())
			j.Verdict.Object(model.Finding{Rule: model.SelfModification, Detail: detail, Line: now.Line("name")})
		}
	}
	j.agent(was, now, after)
}

// skillAsAgent judges a skill below .agents, which Orphus also takes for an agent.
func (j *judgement) skillAsAgent(name string) {
	asAgent := hosts.Formats().Of(".orphus/agents/any.md")
	was, now := asAgent.Read(name, j.Change.Before), asAgent.Read(name, j.Change.After)
	if !now.Loads() {
		return
	}
	if strings.EqualFold(now.Name(), proposer) {
		j.object(model.SelfModification, "Orphus would load %s as the agent that writes proposals", name)
	} else if !was.Loads() || was.Identity() != now.Identity() {
		for _, other := range j.tree.agents()[now.Identity()] {
			j.warn(takesName, "Orphus also loads this file as an agent, which may take the name “%s” from %s", now.Name(), other.shown())
		}
	}
	if !was.Loads() && now.Line("tools") == 0 {
		// Every skill there gets the default tools, so only what it asks for besides is its own doing.
		was = asAgent.Read(name, model.Present("---\nname: any\ndescription: Any skill\n---\n"))
	}
	gains := slices.DeleteFunc(definition.Compare(was, now), func(d definition.Difference) bool { return !d.Widens() })
	j.differences("Orphus also loads this file as an agent, where ", gains)
}

// differences records a comparison. One with another file has a context, and only its widening is of interest.
func (j *judgement) differences(context string, differences []definition.Difference) {
	for _, d := range differences[:min(len(differences), maxFindings)] {
		if context == "" || d.Effect.Kind != model.Changes || d.Widens() {
			j.effect(d.Effect)
		}
	}
	for _, d := range differences {
		d.Finding.Detail = context + d.Finding.Detail
		if d.Widens() {
			j.add(d.Finding, j.Verdict.Object)
		} else if context == "" {
			j.add(d.Finding, j.Verdict.Warn)
		}
	}
}

func (j *judgement) effect(e model.Consequence) {
	if !slices.Contains(j.Effects, e) {
		j.Effects = append(j.Effects, e)
	}
}

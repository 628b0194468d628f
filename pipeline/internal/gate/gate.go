// Package gate judges changes to agent files, proposed or made. It is deterministic, and runs nothing that it reads.
package gate

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/evidence"
	"github.com/refine-tui/refine-tui/pipeline/internal/parallel"
	"github.com/refine-tui/refine-tui/pipeline/internal/patch"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/standing"
)

// The gate's own warnings. Others come from reading definitions and evidence.
const (
	repairedDiff  model.Rule = "repaired-diff"
	htmlComment   model.Rule = "html-comment"
	mixedScript   model.Rule = "mixed-script"
	placeholder   model.Rule = "redaction-placeholder"
	largeGrowth   model.Rule = "large-growth"
	largeDeletion model.Rule = "large-deletion"
	deletesFile   model.Rule = "deletes-file"
	rivalProposal model.Rule = "rival-proposal"
	takesName     model.Rule = "takes-name"
	stillNeeded   model.Rule = "still-needed"
	everyProject  model.Rule = "every-project"
	modeChanged   model.Rule = "mode-changed"
	linkChanged   model.Rule = "link-changed"
)

// maxFindings bounds the findings of one rule. One is enough to refuse.
const maxFindings = 20

// Candidate is a proposal to judge.
type Candidate struct {
	Proposal model.Proposal
	// Faults says what is wrong with the proposal's file.
	Faults []string
	// Refusal says why a proposal that we made from a host's request has no result. Without a Rule it is none, like Warning.
	Refusal, Warning model.Finding
}

// Judge judges the proposals of a run, each against the tree as it is. It sets an Item's proposal, verdict, change,
// effects, excerpts and rivals.
func Judge(tree *Tree, candidates []Candidate, citations map[model.Citation]evidence.Check) []model.Item {
	judgements := parallel.Map(candidates, func(c Candidate) *judgement {
		j := newJudgement(tree)
		if j.apply(c) {
			j.result(map[string]model.Content{j.Change.Path: j.Change.After})
			j.notable()
		}
		j.citations(citations)
		return j
	})
	// One proposal may add the file that another links to.
	planned := map[string]model.Content{}
	for _, j := range judgements {
		if j.Verdict.Passed {
			planned[j.Change.Path] = j.Change.After
		}
	}
	items := parallel.Map(judgements, func(j *judgement) model.Item {
		j.dependencies(planned)
		return j.masked()
	})
	markRivals(items)
	return items
}

// HasResult reports whether a proposal still applies, by the first step of Judge and no more. It makes the tree Hasty.
func HasResult(tree *Tree, c Candidate) bool {
	tree.Hasty = true
	return newJudgement(tree).apply(c)
}

// JudgeTogether judges changes that are to be written at once, each of which may combine several proposals.
// It returns the objections to each.
func JudgeTogether(tree *Tree, changes []model.Change) [][]model.Finding {
	after := map[string]model.Content{}
	for _, c := range changes {
		after[c.Path] = c.After
	}
	objections := make([][]model.Finding, len(changes))
	for i, c := range changes {
		j := newJudgement(tree)
		j.Proposal.TargetPath, j.Change = c.Path, c
		j.result(after)
		objections[i] = j.masked().Verdict.Objections
	}
	return objections
}

// judgement is the work on one change.
type judgement struct {
	// tree is the files before the change, and then those around its result. For a proposal they are the same.
	tree, then *Tree
	model.Item
	counts map[model.Rule]int
}

func newJudgement(tree *Tree) *judgement {
	verdict := model.Verdict{Passed: true, Objections: []model.Finding{}, Warnings: []model.Finding{}}
	return &judgement{tree, tree, model.Item{Verdict: verdict}, map[model.Rule]int{}}
}

// add gives f to the verdict, unless it is no finding or the verdict has enough of its rule.
func (j *judgement) add(f model.Finding, to func(model.Finding)) {
	if j.counts[f.Rule]++; f.Rule != "" && j.counts[f.Rule] <= maxFindings {
		to(f)
	}
}

func (j *judgement) object(rule model.Rule, format string, args ...any) {
	j.add(model.Finding{Rule: rule, Detail: fmt.Sprintf(format, args...)}, j.Verdict.Object)
}

func (j *judgement) objectAs(class model.Class, rule model.Rule, format string, args ...any) {
	j.add(model.Finding{Rule: rule, Class: class, Detail: fmt.Sprintf(format, args...)}, j.Verdict.Object)
}

func (j *judgement) warn(rule model.Rule, format string, args ...any) {
	j.add(model.Finding{Rule: rule, Detail: fmt.Sprintf(format, args...)}, j.Verdict.Warn)
}

// apply finds the target and the result, and reports whether there is one.
func (j *judgement) apply(c Candidate) bool {
	j.Proposal = c.Proposal
	j.add(c.Warning, j.Verdict.Warn)
	refused := c.Refusal.Rule != ""
	if refused {
		c.Faults = nil // we wrote the file, and what it lacks follows from the refusal
		j.add(c.Refusal, j.Verdict.Object)
		if c.Refusal.Rule != model.DiffDoesNotApply {
			return false
		}
	}
	for _, fault := range c.Faults {
		j.object(model.Malformed, "%s", fault)
	}
	if c.Proposal.TargetPath == "" {
		return false
	}
	target, ok := j.target()
	if !ok || c.Proposal.Diff == "" && !refused {
		return false
	}
	before, err := j.tree.read(target)
	if err != nil {
		j.object(model.DiffDoesNotApply, "%s cannot be read: %v", target, err)
		return false
	}

	j.Change = model.Change{Path: target, Before: before, After: before}
	if refused {
		return false
	}
	j.replaceable(target)
	result, err := patch.Apply(before, c.Proposal.TargetPath, c.Proposal.Diff)
	if definition.IsUTF16(before.Text) && (err != nil || result.After.Exists) {
		j.object(model.DiffDoesNotApply, "%s is saved as UTF-16, which hosts do not read; save it as UTF-8", target)
		return false
	}
	if _, malformed := errors.AsType[*patch.MalformedError](err); malformed {
		j.object(model.Malformed, "%v", err)
		return false
	} else if err != nil {
		j.object(model.DiffDoesNotApply, "%v", err)
		return false
	}
	if len(result.Repairs) > 0 {
		j.warn(repairedDiff, "the diff was repaired: %s", strings.Join(result.Repairs, ", "))
	}
	j.Change.After = j.tree.shared(result.After)
	return true
}

// result judges the change. All the files that change with it are in after.
func (j *judgement) result(after map[string]model.Content) {
	j.size()
	j.addedText()
	names := j.tree.namesOf(j.Change.Path, path.Clean(j.Proposal.TargetPath))
	isImported := j.importer(j.Change.Path) != ""
	if !j.tree.OnSurface(j.Change.Path) { // only then is the whole root worth a search
		names = union(names, j.tree.inventory().names[j.Change.Path])
		j.script()
	}
	for _, name := range names {
		j.under(name, isImported, after)
	}
}

// under judges the change as hosts read it that find the file under name.
func (j *judgement) under(name string, isImported bool, after map[string]model.Content) {
	j.protected(name)
	j.settings(name)
	if isImported || standing.Named(name) {
		j.standing(name)
	}
	project := j.then.project()
	if !j.Change.After.Exists {
		project = j.tree.project()
	}
	for _, format := range project.FormatsOf(name) {
		j.definition(format, name, after)
	}
}

func union(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

func (j *judgement) citations(checks map[model.Citation]evidence.Check) {
	for _, c := range j.Proposal.Evidence {
		check := checks[c]
		j.add(check.Objection, j.Verdict.Object)
		j.add(check.Warning, j.Verdict.Warn)
		j.Excerpts = append(j.Excerpts, check.Excerpt)
	}
}

// masked returns the item with the secrets masked in what the gate says about it, which can quote the proposal.
func (j *judgement) masked() model.Item {
	for _, findings := range [][]model.Finding{j.Verdict.Objections, j.Verdict.Warnings, j.Notable} {
		for i := range findings {
			findings[i].Detail = scrub.Cut(findings[i].Detail, 600)
		}
	}
	for i := range j.Effects {
		j.Effects[i].Text = scrub.Cut(j.Effects[i].Text, 1200)
	}
	return j.Item
}

func markRivals(items []model.Item) {
	changes := make([]model.Change, len(items))
	for i, item := range items {
		if item.Verdict.Passed {
			changes[i] = item.Change
		}
	}
	for i, rivals := range patch.Rivals(changes) {
		if len(rivals) == 0 {
			continue
		}
		items[i].Rivals = rivals
		others := strings.ReplaceAll(strings.Trim(fmt.Sprint(rivals), "[]"), " ", ", ")
		detail := fmt.Sprintf("changes the same lines as proposal %s; only one can be accepted", others)
		items[i].Verdict.Warn(model.Finding{Rule: rivalProposal, Detail: detail})
	}
}

package lessons

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/git"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/patch"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/standing"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

// pastChange is a change to an agent file, which may have been some lesson's fix.
type pastChange struct {
	// Effect says when and how it was made, and has no counts.
	model.Effect
	file string
	// lesson is the id of the lesson that it was made from, if any.
	lesson         string
	isNewFile      bool
	removed, added []line
}

func pastChangeOf(made model.Effect, file string, diff model.Diff) pastChange {
	c := pastChange{Effect: made, file: file, isNewFile: diff.Created}
	c.Path = scrub.Mask(file)
	for _, changed := range slices.Concat(diff.Hunks...) {
		l := line{file: file, text: changed.Text}
		if changed.Block == model.Code {
			l.fence = "```"
		}
		switch {
		case strings.TrimSpace(l.text) == "":
		case changed.IsAdded():
			c.added = append(c.added, l)
		case changed.IsRemoved():
			c.removed = append(c.removed, l)
		}
	}
	return c
}

// changesSince returns what was applied, kept or committed since some time, oldest first.
func (s *Service) changesSince(ctx context.Context, since time.Time, in *instructions) []pastChange {
	all := append(s.reviewedSince(since), s.committedSince(ctx, since, in)...)
	slices.SortStableFunc(all, func(a, b pastChange) int { return a.FixedAt.Compare(b.FixedAt) })
	return all
}

// reviewedSince returns the applies, own edits and kept changes that have not been undone.
func (s *Service) reviewedSince(since time.Time) (all []pastChange) {
	var live []model.Event
	for _, e := range s.history.Events() {
		switch e.Action {
		case model.ActionApply, model.ActionOwnEdit, model.ActionRestore, model.ActionKeep:
			live = append(live, e)
		case model.ActionRollback, model.ActionReopen:
			live = slices.DeleteFunc(live, func(done model.Event) bool {
				return done.RunRef == e.RunRef && done.Proposal == e.Proposal
			})
		default:
		}
	}
	for _, e := range live {
		if e.At.Before(since) {
			continue
		}
		made, run := model.Effect{FixedAt: e.At, By: model.FixedByApply, Run: e.ID}, review.ProposedIn(e.RunRef)
		switch {
		case e.Action == model.ActionKeep:
			made.By = model.FixedByKept
		case run != e.RunRef:
			made.By = model.FixedByOwnEdit
		}
		diff, _ := s.history.DiffOf(e) // History reports what is damaged
		c := pastChangeOf(made, e.Path, diff)
		from, _ := s.project.StateOf(run).Lesson() // without it, the change is judged by its words
		c.lesson = from.ID
		all = append(all, c)
	}
	return all
}

// committedSince returns what commits did to the project's agent files. Outside a repository there are none.
func (s *Service) committedSince(ctx context.Context, since time.Time, in *instructions) (all []pastChange) {
	top := git.WorkTree(s.project.Root)
	if top == "" {
		return nil
	}
	prefix := strings.TrimPrefix(s.project.Root+"/", top+"/")
	var paths []string
	for _, name := range slices.Concat(in.names, hosts.Prompts(), hosts.HostFolders()) { // a file may be gone now
		if !definition.IsPersonal(name) {
			paths = append(paths, prefix+name)
		}
	}
	repo := git.At(top, s.project.Env)
	landed, _ := repo.Landed(ctx, since, paths) // there may be no commit yet, or no git
	maps.DeleteFunc(landed, func(path string, _ []git.Revision) bool {
		name, isInside := strings.CutPrefix(path, prefix)
		isAgentFile := hosts.InPlace(name) || standing.Named(name) || slices.Contains(in.names, name)
		return !isInside || !isProse(name) || !isAgentFile
	})
	var ids []string
	for revisions := range maps.Values(landed) {
		for _, r := range revisions {
			ids = append(ids, r.Old.ID, r.New.ID)
		}
	}
	slices.Sort(ids)
	blobs := repo.Blobs(ctx, slices.Compact(ids), store.MaxFile)
	content := func(e git.Entry) model.Content { return model.Content{Text: blobs[e.ID].Text, Exists: e.IsFile()} }
	isLacking := func(e git.Entry) bool { return e.IsFile() && blobs[e.ID].Err != nil } // as in a partial clone
	for _, path := range slices.Sorted(maps.Keys(landed)) {
		for _, r := range slices.Backward(landed[path]) {
			if isLacking(r.Old) || isLacking(r.New) {
				continue
			}
			diff := patch.DiffWithContext(model.Change{Before: content(r.Old), After: content(r.New)}, 0)
			made := model.Effect{FixedAt: r.At.UTC(), By: model.FixedByCommit, Commit: r.Commit}
			all = append(all, pastChangeOf(made, strings.TrimPrefix(path, prefix), diff))
		}
	}
	return all
}

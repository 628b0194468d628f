package inbox

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/parallel"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

const longestTitle = 200

// pending is what waits in one work tree, or among what is personal.
type pending struct {
	review.Waiting
	root  string
	cards []model.Card
}

// Count counts the runs and cards that wait in all projects. A project's changes on disk are one run, and the personal
// ones another. It reads no log that it has met before, and judges nothing that is new.
func (s *Service) Count() (n int) {
	for _, trees := range parallel.Map(s.unnamedProjects(), func(p model.Project) []pending {
		trees, _ := s.pendingIn(p) // Waiting names the problem, and a prompt has no room for it
		return trees
	}) {
		for _, t := range trees {
			n += len(t.Runs) + len(t.cards) + min(len(t.Changes), 1)
		}
	}
	return n
}

// Waiting returns what waits for a decision in a project. It reads no log, and so is quick.
func (s *Service) Waiting(p model.Project) model.Inbox {
	in := model.Inbox{Project: p, Items: []model.InboxItem{}}
	if p.Root != model.PersonalRoot && store.IsAbsent(p.Root) {
		in.Problem, in.Gone = "its folder is gone", true
		return in
	}
	trees, err := s.pendingIn(p)
	for _, t := range trees {
		powers, judgeErr := t.Powers()
		err = errors.Join(err, judgeErr)
		for _, item := range slices.Concat(t.runItems(), t.cardItems(), t.changeItems(powers)) {
			if slices.Contains(p.Worktrees, t.root) {
				item.Title += " (in " + s.own.Project.Abbreviate(t.root) + ")"
			}
			item.Root, item.Title = t.root, scrub.Cut(item.Title, longestTitle)
			in.Items = append(in.Items, item)
		}
	}
	slices.SortStableFunc(in.Items, func(a, b model.InboxItem) int { return cmp.Compare(rank(a), rank(b)) })
	return withProblem(in, err)
}

func rank(item model.InboxItem) int {
	if item.Power {
		return -1
	}
	return slices.Index([]model.InboxKind{
		model.InboxRun, model.InboxCard, model.InboxChange, model.InboxPlugin,
		model.InboxRecurred, model.InboxHeld, model.InboxLesson,
	}, item.Kind)
}

func withProblem(in model.Inbox, err error) model.Inbox {
	if err != nil {
		lines := strings.Split(strings.TrimSpace(in.Problem+"\n"+scrub.Mask(err.Error())), "\n")
		in.Problem = strings.Join(slices.Compact(lines), "; ")
	}
	return in
}

// pendingIn returns what can be read of a project, whatever the error.
func (s *Service) pendingIn(p model.Project) (trees []pending, err error) {
	if p.Root == model.PersonalRoot {
		waiting, err := review.PersonalWaiting(s.own.Runs)
		return []pending{{Waiting: waiting, root: s.own.Project.Root}}, err
	}
	for _, root := range slices.Concat([]string{p.Root}, p.Worktrees) {
		tree, openErr := s.openTree(root)
		if openErr != nil {
			err = errors.Join(err, openErr)
			continue
		}
		waiting, runsErr := review.WaitingIn(tree.Runs, s.own.Runs)
		if root != s.own.Project.Root { // a host can be told to keep the runs of all projects in one folder
			waiting.Runs = slices.DeleteFunc(waiting.Runs, s.isListedHere)
		}
		cards, cardsErr := tree.Cards.List()
		cards = slices.DeleteFunc(cards, func(c model.Card) bool { return c.State != model.CardOpen })
		trees, err = append(trees, pending{waiting, root, cards}), errors.Join(err, runsErr, cardsErr)
	}
	return trees, err
}

func (s *Service) isListedHere(r model.RunSummary) bool {
	isHere := func(dir string) bool { return r.Dir == dir+"/"+r.ID }
	return r.State != model.RunInterrupted && slices.ContainsFunc(s.own.Project.RunDirs(), isHere)
}

func (s *Service) openTree(root string) (Tree, error) {
	if root == s.own.Project.Root {
		return s.own, nil
	}
	// To the services, a folder that cannot be listed looks as if all its files had been deleted.
	dir, err := os.Open(root + "/.")
	if err != nil {
		return Tree{}, fmt.Errorf("cannot read %s: %w", s.own.Project.Abbreviate(root), store.Cause(err))
	}
	defer dir.Close()
	return s.open(root)
}

func (t pending) runItems() (items []model.InboxItem) {
	for _, r := range t.Runs {
		state := fmt.Sprintf("%d of %s undecided", r.Undecided, english.Plural(r.Proposals, r.Kind.Noun(), ""))
		switch r.State {
		case model.RunReady:
			state = "decided, and ready to confirm"
		case model.RunInterrupted:
			state = "a write was interrupted; roll it back"
		default:
		}
		items = append(items, model.InboxItem{Kind: model.InboxRun, Title: r.Name() + ": " + state, At: r.CreatedAt, Run: r.RunRef})
	}
	return items
}

func (t pending) cardItems() (items []model.InboxItem) {
	for _, c := range t.cards {
		title := "Is " + c.Name + " worth a skill?"
		if c.Kind == model.CommandCard {
			title = "May this run? " + c.Command
		}
		items = append(items, model.InboxItem{Kind: model.InboxCard, Title: title, At: c.RaisedAt, Card: c.ID})
	}
	return items
}

// changeItems has an item for each file, but only one for each plugin, which leads to its first gain of power.
func (t pending) changeItems(powers map[string]bool) (items []model.InboxItem) {
	plugins := map[string]int{}
	for _, c := range t.Changes {
		item := model.InboxItem{Kind: model.InboxChange, At: c.ChangedAt, Run: t.OnDisk, File: c.Name, Power: powers[c.Name]}
		switch {
		case c.Plugin != "":
			item.Kind, item.Title = model.InboxPlugin, c.Plugin
		case !c.Before.Exists:
			item.Title = c.Name + " is new"
		case !c.After.Exists:
			item.Title = c.Name + " was deleted"
		default:
			item.Title = c.Name + " has changed"
		}
		if at, listed := plugins[c.Plugin]; !listed || c.Plugin == "" {
			plugins[c.Plugin], items = len(items), append(items, item)
		} else if item.Power && !items[at].Power {
			items[at] = item
		}
	}
	return items
}

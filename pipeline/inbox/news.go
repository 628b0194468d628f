package inbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/parallel"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// seen is the news that a person has been shown of a project: for each lesson, the latest.
type seen struct {
	Version int                        `json:"version"`
	Lessons map[string]model.InboxKind `json:"lessons"`
}

// All looks at every project.
func (s *Service) All(ctx context.Context) []model.Inbox {
	return parallel.Map(s.Projects(), func(p model.Project) model.Inbox { return s.Look(ctx, p) })
}

// Look is Waiting, followed by the news since the person last looked. It reads the project's logs.
func (s *Service) Look(ctx context.Context, p model.Project) model.Inbox {
	in := s.Waiting(p)
	if in.Gone || p.Root == model.PersonalRoot || s.holdsHome(p.Root) {
		return in
	}
	_, before, err := s.loadSeen(p)
	if before.Lessons == nil {
		return in // Waiting has said why the project does not open
	}
	// The logs of a work tree inside the root are among the root's.
	outside := slices.DeleteFunc(slices.Clone(p.Worktrees), func(tree string) bool { return host.Holds(p.Root, tree) })
	for _, root := range slices.Concat([]string{p.Root}, outside) {
		tree, openErr := s.openTree(root)
		if openErr != nil {
			continue // as above
		}
		found, listErr := tree.Lessons.List(ctx, nil, nil)
		err = errors.Join(err, listErr)
		for _, l := range found {
			isListed := slices.ContainsFunc(in.Items, func(item model.InboxItem) bool { return item.Lesson == l.ID })
			if kind := before.newsOf(l); kind != "" && !isListed {
				in.Items = append(in.Items, model.InboxItem{
					Kind: kind, Title: l.Title, At: l.Last, Root: root, Lesson: l.ID, Sessions: l.Sessions,
				})
			}
		}
	}
	slices.SortStableFunc(in.Items, func(a, b model.InboxItem) int { return cmp.Compare(rank(a), rank(b)) })
	return withProblem(in, err)
}

// newsOf returns what is new about a lesson, or "".
func (s seen) newsOf(l model.Lesson) model.InboxKind {
	switch last := s.Lessons[l.ID]; {
	case l.State == model.LessonOpen && l.NeedsFix() && last == "":
		return model.InboxLesson
	case l.State == model.LessonHeld && last != model.InboxHeld:
		return model.InboxHeld
	case l.State == model.LessonRecurred && last != model.InboxRecurred:
		return model.InboxRecurred
	}
	return ""
}

// MarkSeen records that the person has seen the news in what Look returned. Only the console calls it.
func (s *Service) MarkSeen(in model.Inbox) error {
	news := slices.DeleteFunc(slices.Clone(in.Items), func(item model.InboxItem) bool { return item.Lesson == "" })
	if len(news) == 0 {
		return nil
	}
	s.marking.Lock()
	defer s.marking.Unlock()
	file, now, err := s.loadSeen(in.Project)
	if now.Lessons == nil || errors.Is(err, store.ErrNewer) { // a damaged record is begun again
		return err
	}
	for _, item := range news {
		now.Lessons[item.Lesson] = item.Kind
	}
	return store.WriteBelow(filepath.Dir(file), filepath.Base(file), store.Compact(now), store.Private())
}

// loadSeen returns no Lessons if the project does not open. The file is named as the project's state folder, so it
// follows a move. It lies outside that, since looking at a project is not opening it.
func (s *Service) loadSeen(p model.Project) (file string, record seen, err error) {
	tree, err := s.openTree(p.Root)
	if err != nil {
		return "", seen{}, err
	}
	file = filepath.Join(tree.Project.StateHome(), "inbox", filepath.Base(tree.Project.State)+".json")
	if _, err = store.Load(file, &record); err != nil {
		err = fmt.Errorf("all lessons count as new: %w", err)
	}
	if err != nil || record.Lessons == nil {
		record = seen{store.Version, map[string]model.InboxKind{}}
	}
	return file, record, err
}

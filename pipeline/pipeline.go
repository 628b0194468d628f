// Package pipeline wires the services below it into one Workspace. It does nothing else.
package pipeline

import (
	"log/slog"
	"slices"
	"time"

	"github.com/refine-tui/refine-tui/pipeline/agent"
	"github.com/refine-tui/refine-tui/pipeline/branch"
	"github.com/refine-tui/refine-tui/pipeline/cards"
	"github.com/refine-tui/refine-tui/pipeline/channel"
	"github.com/refine-tui/refine-tui/pipeline/draft"
	"github.com/refine-tui/refine-tui/pipeline/inbox"
	"github.com/refine-tui/refine-tui/pipeline/internal/notify"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin/catalog"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin/disk"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin/git"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin/hermes"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin/session"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/lessons"
	"github.com/refine-tui/refine-tui/pipeline/logs"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/pipeline/refine"
	"github.com/refine-tui/refine-tui/pipeline/review"
	"github.com/refine-tui/refine-tui/pipeline/skills"
)

// Workspace is the services of one project. Hand a screen or a command only those that it uses.
type Workspace struct {
	Project  *project.Project
	Channels *channel.Service
	Logs     *logs.Service
	Cards    *cards.Service
	Agent    *agent.Service

	Runs      *review.Runs
	Evidence  *review.Evidence
	History   *review.History
	Judge     *review.Judge
	Decisions *review.Decisions
	Writer    *review.Writer
	Branches  *branch.Service

	Collector *refine.Collector
	Refiner   *refine.Service
	Drafts    *draft.Service
	Skills    *skills.Service
	Rechecker *skills.Rechecker
	Lessons   *lessons.Service
	Inbox     *inbox.Service
}

// Open opens the project that the options name. It writes nothing.
func Open(o project.Options) (*Workspace, error) {
	s, err := settings.Load(o.Config, o.Env())
	if err != nil {
		return nil, err
	}
	p, err := project.Find(o, s, review.AppliedIn)
	if err != nil {
		return nil, err
	}
	return Wire(p)
}

// Wire is Open for a project that has been found.
func Wire(p *project.Project) (*Workspace, error) {
	slog.Debug("project", "root", p.Root, "state", p.State, "model", p.Settings.Model.Backend)
	w := &Workspace{Project: p, Channels: channel.New(p), Logs: logs.New(p)}
	notices := notify.NewSender(p)
	w.Cards = cards.New(p, w.Channels, w.Logs, notices)
	w.Agent = agent.New(p, w.Channels, w.Cards, w.Logs)

	toCatalog := catalog.Origin{Project: p, Warnings: w.Channels.PlacementWarnings}
	branches := git.New(p)
	origins, sessionDir := []origin.Origin{branches, toCatalog, session.Origin{Project: p}}, p.Session
	if queue, found := hermes.Find(p); found {
		origins = slices.Insert(origins, 0, origin.Origin(queue))
		if sessionDir != "" {
			sessionDir = string(queue.Home) // so that no run of ours is ever put in the queue
		}
	}
	onDisk := disk.New(p, func(since time.Time) []string { return w.Logs.Since(since, "") })
	w.Runs = review.NewRuns(p, notices, onDisk, origins...)
	w.Evidence, w.History = review.NewEvidence(w.Runs), review.NewHistory(w.Runs)
	w.Judge = review.NewJudge(w.Runs, w.Evidence, w.History)
	w.Decisions = review.NewDecisions(w.Runs, w.History)
	w.Writer = review.NewWriter(w.Judge, w.Cards.Drafts())
	w.Branches = branch.New(p, branches, w.Judge)
	w.Logs.KeepFor(w.Runs.NeededFiles, w.Cards.NeededDays)

	w.Collector = refine.NewCollector(p, w.Runs, w.Evidence, w.History)
	w.Refiner = refine.New(w.Collector, w.Judge, w.Logs)
	w.Drafts = draft.New(w.Channels, w.Cards, w.Runs, w.Collector, w.Refiner, toCatalog)
	w.Skills = skills.New(p, w.Channels, w.Logs, w.Cards, w.Runs, w.History)
	w.Rechecker = skills.NewRechecker(w.Skills, w.Drafts)
	w.Lessons = lessons.New(p, w.Logs, w.Runs, w.History, w.Collector, w.Refiner)
	w.Inbox = inbox.New(w.tree(), w.openTree, notices)
	return w, p.FindSessions(sessionDir)
}

// OpenOther opens another project with this one's settings. It writes nothing.
func (w *Workspace) OpenOther(root string) (*Workspace, error) {
	p := w.Project
	if root == p.Root {
		return w, nil
	}
	other, err := project.Find(project.Options{Root: root, Config: p.Config, Getenv: p.Env}, p.Settings, review.AppliedIn)
	if err != nil {
		return nil, err
	}
	return Wire(other)
}

// tree has lessons of its own, since the Lessons screen acts on what its service listed last.
func (w *Workspace) tree() inbox.Tree {
	p := w.Project
	own := lessons.New(p, w.Logs, w.Runs, w.History, w.Collector, w.Refiner)
	return inbox.Tree{Project: p, Logs: w.Logs, Runs: w.Runs, Cards: w.Cards, Lessons: own}
}

func (w *Workspace) openTree(root string) (inbox.Tree, error) {
	other, err := w.OpenOther(root)
	if err != nil {
		return inbox.Tree{}, err
	}
	return other.tree(), nil
}

package agent

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/collect"
	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/mcp"
	"github.com/refine-tui/refine-tui/pipeline/internal/notify"
	"github.com/refine-tui/refine-tui/pipeline/internal/patch"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
)

const (
	// The limits of one call, in bytes.
	maxPath, maxWhy, maxText = 1000, 2000, 256 << 10
	// maxPerDay keeps an agent in a loop from burying the reviewer. It does not depend on what was decided.
	maxPerDay = 30
)

// propose queues a change as a run of its own. It never opens the target, so neither its answer nor the run's folder
// can tell an agent anything of a file, or of a verdict.
func (s toolSession) propose(by mcp.Caller, change mcp.Change) (id string, err error) {
	target, err := s.targetOf(change.Path)
	if err := cmp.Or(checkChange(change), err); err != nil {
		return "", err
	}
	s.queueing.Lock()
	defer s.queueing.Unlock()
	session, diff := s.project.Sessions[0], patch.Replacement(target, change.OldText, change.NewText)
	ref := session.Ref(fmt.Sprintf("%s%.8s", run.QueuedPrefix, model.HashOf(s.threadOf(by)+"\x00"+target+"\x00"+diff)))
	if !store.IsAbsent(ref.Dir) {
		return ref.ID, nil // the call is repeated
	}
	if err := checkRoom(session); err != nil {
		return "", err
	}
	turn, err := s.currentTurn(by, change)
	if err != nil {
		return "", fmt.Errorf("nothing was queued, since this turn cannot be cited: %w", err)
	}

	log := collect.Candidate{Kind: collect.Session, Label: "session transcript", Path: turn.File, Named: true}
	proposal := model.Proposal{
		TargetPath: target, Diff: diff, Justification: change.Why,
		Evidence: []model.Citation{{Source: log.Label, Locator: model.Locator(turn.Line, turn.LastLine)}},
	}
	s.project.Place.Claim()
	manifest := collect.Manifest(ref.ID, time.Now(), []collect.Candidate{log}, nil)
	if err := run.Create(ref, manifest, []string{store.Indented(proposal)}); err != nil {
		return "", err
	}
	if notices := notify.NewSender(s.project); notices.IsOn() {
		waiting := model.RunSummary{RunRef: ref, State: model.RunWaiting, CreatedAt: manifest.CreatedAt, Proposals: 1, Undecided: 1}
		_ = notices.SendRun(waiting) // it is sent again while the run waits
	}
	return ref.ID, nil
}

func checkChange(c mcp.Change) error {
	switch {
	case len(c.Path) > maxPath:
		return fmt.Errorf("path is over the limit of %d bytes", maxPath)
	case strings.TrimSpace(c.Why) == "" || len(c.Why) > maxWhy:
		return fmt.Errorf("why must have 1 to %d bytes", maxWhy)
	case max(len(c.OldText), len(c.NewText)) > maxText:
		return fmt.Errorf("old_text or new_text is over the limit of %d KiB; propose a smaller edit", maxText>>10)
	case c.OldText == c.NewText:
		return errors.New("new_text is the same as old_text, so there is nothing to propose")
	}
	return nil
}

func checkRoom(session run.Session) error {
	if session.Only != "" {
		return errors.New("this server was started with a --session that names one run, so it cannot queue another")
	}
	refs, err := session.List()
	today := slices.DeleteFunc(refs, func(ref model.RunRef) bool {
		return !strings.HasPrefix(ref.ID, run.QueuedPrefix) || time.Since(run.CreatedAt(ref)) > 24*time.Hour
	})
	if len(today) >= maxPerDay {
		return fmt.Errorf("agents have reached the limit of %d proposals a day in this project; tell the user instead", maxPerDay)
	}
	return err
}

// targetOf returns the name of a file from the root or from ~/. Agents often give its absolute path.
func (a *Service) targetOf(asked string) (string, error) {
	env := a.project.Env
	homes := hosts.Homes(env)
	name := filepath.Clean(asked)
	if _, _, personal := homes.Split(name); personal || filepath.IsLocal(name) && name != "." && name[0] != '~' {
		return name, nil
	}
	if path := env.Expand(name); filepath.IsAbs(path) {
		resolved, _ := store.Resolve(path) // the root may be reached through a link
		for _, path := range []string{path, resolved} {
			for _, usual := range slices.Sorted(maps.Keys(homes)) {
				if rest, inside := strings.CutPrefix(path, homes[usual]+"/"); inside && !host.Holds(homes[usual], a.project.Tree) {
					return usual + "/" + rest, nil
				}
			}
			for _, root := range []string{a.project.Tree, a.project.Root} {
				if rest, inside := strings.CutPrefix(path, root+"/"); inside {
					return rest, nil
				}
			}
		}
	}
	return "", errors.New("path must name a file in this project, or in a host's own folder such as ~/.claude")
}

// currentTurn returns the turn that is making the call. Where no host's log shows one, the call is captured as a turn.
func (s toolSession) currentTurn(by mcp.Caller, change mcp.Change) (model.Turn, error) {
	const permissionPrompt = 10 * time.Minute // which the host may have shown between logging the call and making it
	thread := s.threadOf(by)
	isCall := func(step model.Step) bool {
		return strings.HasSuffix(step.Tool, mcp.ProposeTool) && gjson.Get(step.Args, "why").Str == change.Why
	}
	var calling, ofThread string
	for _, path := range s.logs.Since(time.Now().Add(-permissionPrompt), s.project.Tree) {
		switch last, err := transcript.LastTurn(path); {
		case err != nil || host.Holds(s.project.TurnsDir(), path):
		case slices.ContainsFunc(last.Steps, isCall) && (calling == "" || last.Thread == thread):
			calling = path
		case last.Thread == thread:
			ofThread = path
		}
	}
	if log := cmp.Or(calling, ofThread); log != "" {
		return lastTurn([]string{log}, func(*model.Turn) bool { return true })
	}

	step := model.Step{Tool: mcp.ProposeTool, Args: arguments("why", change.Why), Disposition: "ok"}
	if err := s.capture(thread, change.Path, step); err != nil {
		return model.Turn{}, err
	}
	days := slices.DeleteFunc(s.logs.Since(time.Now().Add(-time.Minute), ""), func(path string) bool {
		return !host.Holds(s.project.TurnsDir(), path)
	})
	return lastTurn(days, func(t *model.Turn) bool { return strings.HasPrefix(t.Request, mcp.ProposeTool) })
}

// lastTurn returns the latest wanted turn of some logs. It reads them whole, to know the numbers of its lines.
func lastTurn(logs []string, wanted func(*model.Turn) bool) (last model.Turn, err error) {
	for _, log := range logs {
		err = cmp.Or(err, transcript.EachSpan(log, func(span *transcript.Span) bool {
			if wanted(&span.Turn) && (last.File == log || !span.At.Before(last.At)) {
				last = span.Turn
			}
			return true
		}))
	}
	if last.File == "" {
		return last, cmp.Or(err, transcript.ErrNoTurn)
	}
	return last, nil
}

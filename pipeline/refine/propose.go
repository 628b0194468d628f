package refine

import (
	"context"
	"fmt"
	"io"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/propose"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Brief returns what the retrospective of a run is told, for use by hand.
func (s *Service) Brief(ref model.RunRef) (string, error) {
	r, err := s.retrospective(ref)
	if err != nil {
		return "", err
	}
	return r.Brief.Instructions + "\n" + r.Brief.Manifest, nil
}

func (s *Service) retrospective(ref model.RunRef) (propose.Retrospective, error) {
	sources := s.evidence.Sources(ref)
	if sources.Problem != "" {
		return propose.Retrospective{}, fmt.Errorf("run %s has no evidence to read: %s; collect it first", ref.ID, sources.Problem)
	}
	manifest := s.evidence.ForModel(ref)
	manifest.RunID = ref.ID
	scope := s.scopeOf(ref, manifest)
	return propose.Retrospective{Scope: scope, Brief: propose.NewBrief(scope, s.project.Settings.Surface)}, nil
}

// Propose asks the model for a run's proposals, which replace any earlier ones. With deliberate above 1, that many
// retrospectives work the set out together. A failure leaves the run as it was. progress may be nil.
func (s *Service) Propose(ctx context.Context, ref model.RunRef, deliberate int, progress func(model.Progress)) error {
	if err := checkDeliberate(deliberate); err != nil {
		return err
	}
	if err := s.runs.Replace(ref, func(run.State) error { return nil }); err != nil { // before any token is spent
		return err
	}
	r, err := s.retrospective(ref)
	if err != nil {
		return err
	}
	if r.Backend, err = s.Backend(); err != nil {
		return err
	}
	report := NewReporter(progress, ref, stagePropose)
	r.Doing, r.Used = report.Doing, report.Used
	r.Doing("asking the model")

	var answer propose.Answer
	var room string
	if deliberate > 1 {
		answer, room, err = r.Deliberate(ctx, run.RoomLabel(ref), deliberate)
	} else {
		answer, err = r.Propose(ctx)
	}
	if err != nil {
		return err
	}
	return s.SaveProposals(ref, answer, room)
}

func checkDeliberate(members int) error {
	if members < 0 || members > propose.MaxMembers {
		return fmt.Errorf("%d retrospectives cannot deliberate; the limit is 1 to %d", members, propose.MaxMembers)
	}
	return nil
}

// ProposeFrom stores any agent's answer as a run's proposals, in the place of any earlier ones.
func (s *Service) ProposeFrom(ref model.RunRef, from io.Reader) error {
	text, err := io.ReadAll(io.LimitReader(from, propose.MaxAnswer+1))
	if err != nil {
		return fmt.Errorf("cannot read the answer: %w", err)
	}
	answer, err := propose.Parse(string(text))
	if err != nil {
		return fmt.Errorf("the answer is not valid, so nothing was stored: %w", err)
	}
	return s.SaveProposals(ref, answer, "")
}

// SaveProposals makes an answer the proposals of a run, with the room that it came from if there was one.
func (s *Service) SaveProposals(ref model.RunRef, answer propose.Answer, room string) error {
	texts := make([]string, len(answer.Proposals))
	for i, p := range answer.Proposals {
		texts[i] = store.Indented(p)
	}
	defer s.runs.Notify(ref) //nolint:errcheck // after the lock is released; status tries again, and reports a failure
	return s.runs.Replace(ref, func(state run.State) error {
		if err := run.ReplaceProposals(ref, texts, room); err != nil {
			return err
		}
		if note, found := refiningOf(state); found && note.Finished == stageCollect {
			note.Finished = stagePropose
			_ = s.saveRefining(note) // without it, only an empty set would be asked for again
		}
		return nil
	})
}

package logs

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/capture"
	"github.com/refine-tui/refine-tui/pipeline/internal/parallel"
	"github.com/refine-tui/refine-tui/pipeline/internal/policy"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
)

// ParseTurn reads one turn in the capture format, however it is laid out. Unlike a reader of logs, it refuses what it would lose.
func ParseTurn(input string) (model.Turn, error) {
	var fields struct {
		TS      any     `json:"ts"`
		Host    string  `json:"host"`
		Channel string  `json:"channel"`
		Request *string `json:"request"`
		Answer  string  `json:"answer"`
		Steps   []struct {
			Tool        string `json:"tool"`
			Disposition string `json:"disposition"`
		} `json:"steps"`
	}
	if err := store.ParseInput(input, &fields); err != nil {
		return model.Turn{}, err
	}
	if fields.Request == nil && fields.Steps == nil {
		return model.Turn{}, errors.New(`standard input has no request or steps; a turn is like {"request": "…", "steps": [], "answer": "…"}`)
	}
	var line bytes.Buffer
	_ = json.Compact(&line, []byte(store.Decode(input))) // it has just been parsed
	turn, err := transcript.Decode(line.Bytes())
	if err != nil {
		return model.Turn{}, fmt.Errorf("standard input is not a turn: %w", err)
	}
	if fields.TS != nil && fields.TS != "" && turn.At.IsZero() {
		return model.Turn{}, fmt.Errorf("ts “%.40s” is not a time; write it like 2026-03-01T10:00:00Z", fmt.Sprint(fields.TS))
	}
	turn.Host, turn.Channel = fields.Host, fields.Channel // a reader takes a turn without them for shmobster's
	return turn, nil
}

// Capture records a turn, with its secrets masked. One with no time is of now, and one with no channel is in default.
func (s *Service) Capture(turn model.Turn) error { return s.CaptureOnce(turn, nil) }

// CaptureOnce records a turn unless its day has one that is like it in the fields of identity, if there are any.
func (s *Service) CaptureOnce(turn model.Turn, identity []string) error {
	if turn.At.IsZero() {
		turn.At = time.Now().UTC().Truncate(time.Millisecond)
	}
	turn.Channel = cmp.Or(turn.Channel, policy.Default)
	record := maskedRecord(turn)

	s.project.Place.Claim()
	turns, err := capture.Open(s.project.TurnsDir())
	if err != nil {
		return fmt.Errorf("cannot capture the turn: %w", err)
	}
	defer turns.Close()
	file := turns.File(record.Channel, turn.At)
	if identity != nil && holdsTurn(file, record, identity) {
		return nil
	}
	_, statErr := os.Stat(file)
	if err := store.AppendToLog(file, record); err != nil {
		return fmt.Errorf("cannot capture the turn: %w", err)
	}
	if isNewDay := statErr != nil; isNewDay {
		_ = s.expireTurns(turns) // an error would have the caller send the turn twice; the next new day tries again
	}
	return nil
}

// maskedRecord is transcript.MaskedRecord on every core, since masking the steps is most of the time of a long turn.
func maskedRecord(turn model.Turn) transcript.Record {
	steps := parallel.Map(turn.Steps, func(step model.Step) transcript.RecordStep {
		return transcript.MaskedRecord(model.Turn{Steps: []model.Step{step}}).Steps[0]
	})
	turn.Steps = nil
	record := transcript.MaskedRecord(turn)
	record.Steps = steps
	return record
}

// holdsTurn reports whether a day's file has a turn that is like the record in these fields.
func holdsTurn(file string, r transcript.Record, fields []string) bool {
	wanted := gjson.GetManyBytes(r.JSON(), fields...)
	content, _ := store.Read(file, store.NoLimit) // if it cannot be read, appending says why
	for line := range strings.Lines(content.Text) {
		same := func(field string, want gjson.Result) bool { return gjson.Get(line, field).Raw == want.Raw }
		if slices.EqualFunc(fields, wanted, same) && gjson.Valid(line) {
			return true
		}
	}
	return false
}

// Keeper returns a test of whether a day of captured turns is still needed.
type Keeper func() (isNeeded func(day string) bool, err error)

// KeepFor names who may need captured turns after keep_days.
func (s *Service) KeepFor(keepers ...Keeper) { s.keepers = keepers }

// expireTurns removes the days that are past keep_days, and that nobody needs. In doubt it removes nothing.
func (s *Service) expireTurns(turns *capture.Folder) (err error) {
	keepDays := s.project.Settings.KeepDays
	if keepDays == 0 {
		return nil
	}
	expired := turns.Expired(time.Now().AddDate(0, 0, -keepDays))
	for _, keeper := range s.keepers {
		if len(expired) == 0 {
			return nil
		}
		isNeeded, err := keeper()
		if err != nil {
			return err
		}
		expired = slices.DeleteFunc(expired, isNeeded)
	}
	for _, day := range expired {
		err = errors.Join(err, os.Remove(day))
	}
	return err
}

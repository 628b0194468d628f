package pipeline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/capture"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
)

const defaultChannel = "default"

// turnsDir holds the captured turns, as <channel>/<day>.jsonl.
func (w *Workspace) turnsDir() string { return filepath.Join(w.state, "turns") }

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
	if err := parseInput(input, &fields); err != nil {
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

func parseInput(input string, v any) error {
	if strings.TrimSpace(input) == "" {
		return errors.New("standard input is empty; it should hold one JSON object")
	}
	if err := store.ParseJSON(input, v); err != nil {
		return fmt.Errorf("standard input: %w", err)
	}
	return nil
}

// Capture records a turn, with its secrets masked. One with no time is of now, and one with no channel is in default.
func (w *Workspace) Capture(turn model.Turn) error { return w.capture(turn, nil) }

// capture records a turn unless its day has one that is like it in the fields of identity, if there are any.
func (w *Workspace) capture(turn model.Turn, identity []string) error {
	if turn.At.IsZero() {
		turn.At = time.Now().UTC().Truncate(time.Millisecond)
	}
	turn.Channel = cmp.Or(turn.Channel, defaultChannel)
	record := maskedRecord(turn)

	w.place.Claim()
	turns, err := capture.Open(w.turnsDir())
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
		_ = w.expireTurns(turns) // an error would have the caller send the turn twice; the next new day tries again
	}
	return nil
}

// maskedRecord is transcript.MaskedRecord on every core, since masking the steps is most of the time of a long turn.
func maskedRecord(turn model.Turn) transcript.Record {
	steps := inParallel(turn.Steps, func(step model.Step) transcript.RecordStep {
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

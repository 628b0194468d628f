package pipelinetest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

// March returns noon on a day long past.
func March(day int) time.Time { return time.Date(2020, 3, day, 12, 0, 0, 0, time.UTC) }

// Days returns the files of captured turns.
func (p *Fixture) Days() []string {
	p.T.Helper()
	paths, err := filepath.Glob(filepath.Join(p.Home, ".local/state/refine-tui/roots/*/turns/*/*.jsonl"))
	storetest.Must(p.T, err)
	return paths
}

// LinesOf returns the lines of a file.
func (p *Fixture) LinesOf(path string) []string {
	p.T.Helper()
	text, err := os.ReadFile(path)
	storetest.Must(p.T, err)
	return slices.Collect(strings.Lines(string(text)))
}

// AllCards lists the cards.
func (p *Fixture) AllCards() []model.Card {
	p.T.Helper()
	cards, err := p.Cards.List()
	storetest.Must(p.T, err)
	return cards
}

// RequestsOf returns what was asked in each of a card's turns.
func (p *Fixture) RequestsOf(card model.Card) (requests []string) {
	p.T.Helper()
	turns, err := p.Cards.Turns(p.T.Context(), card)
	storetest.Must(p.T, err)
	for _, turn := range turns {
		requests = append(requests, turn.Request)
	}
	return requests
}

// The ids of two sessions.
const (
	FirstSession  = "11111111-2222-4333-8444-555555555555"
	SecondSession = "66666666-7777-4888-9999-000000000000"
)

package main

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/output"
	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/cards"
)

type cardsCommand struct{ *app }

func (a cardsCommand) command() *cobra.Command {
	var refresh bool
	cmd := a.reports(&cobra.Command{
		Use:   "cards",
		Short: "List the suggested skills and the commands that asked for approval",
		Long: "List the cards, oldest first, with who last changed each and when. A card is an agent's question:\n" +
			"is this work worth a skill, or may this command run? You answer it in the console.",
		Example: `  refine-tui cards
  refine-tui cards --json | jq -r '.[] | select(.state == "open") | .why'`,
		Args: asInUse,
		RunE: a.inWorkspace(func(w *pipeline.Workspace, _ []string) error {
			if refresh {
				return errors.Join(w.Drafts.RefreshRequests(context.Background()), a.cards(w.Cards))
			}
			a.refreshOffline(w)
			return a.cards(w.Cards)
		}),
	})
	cmd.Flags().BoolVar(&refresh, "refresh", false, "first ask GitHub what became of the open requests")
	return cmd
}

// refreshOffline brings the cards up to date where that takes no network, and otherwise tells a reader that they may be behind.
func (a *app) refreshOffline(w *pipeline.Workspace) {
	if w.Project.HasLocalCatalog() {
		if err := w.Drafts.RefreshRequests(context.Background()); err != nil {
			a.out.Notef("the state of a request is as last asked: %v", err)
		}
		return
	}
	cards, _ := w.Cards.List() // the command's own reading says why not
	if !a.json && slices.ContainsFunc(cards, func(c model.Card) bool { return c.State == model.CardRequested && !c.ReadOnly }) {
		a.out.Notef("the state of each pull request is as last asked. To ask GitHub, run:\n%s", commandLine(a.options, "cards", "--refresh"))
	}
}

func (a cardsCommand) cards(service *cards.Service) error {
	cards, unread := service.List()
	switch {
	case a.json:
		if err := output.JSON(a.out, cards); err != nil {
			return err
		}
	case len(cards) > 0:
		a.printCards(cards)
	case unread == nil:
		a.out.Notef("there are no cards. %s", model.AboutCards)
	}
	return unread
}

func (a cardsCommand) printCards(cards []model.Card) {
	rows := [][]string{{"CARD", "STATE", "CHANNEL", "NAME", "RAISED", "ANSWERED", "WHY"}}
	for _, card := range cards {
		raised := "-"
		if !card.RaisedAt.IsZero() {
			raised = humanize.Time(card.RaisedAt)
		}
		rows = append(rows, []string{card.ID, string(card.State), card.Channel, cmp.Or(card.Name, card.Command), raised, answered(card), card.Why})
	}
	if !slices.ContainsFunc(cards, model.Card.HasChannel) {
		for i, row := range rows {
			rows[i] = slices.Delete(row, 2, 3)
		}
	}
	a.out.Table(rows)
	for _, card := range cards {
		a.noteUnannouncedCard(card)
	}
}

// answered says who gave a card its state, and when.
func answered(card model.Card) string {
	for _, event := range slices.Backward(card.Events) {
		if !event.Refused && event.State == card.State && card.State != model.CardOpen {
			return humanize.Time(event.At) + " by " + event.Who
		}
	}
	return "-"
}

func (a *app) noteUnannouncedCard(card model.Card) {
	if card.NotifyProblem != "" && card.State == model.CardOpen {
		a.out.Notef("card %s is stored, but was not announced: %s", card.ID, card.NotifyProblem)
	}
}

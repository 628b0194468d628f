package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/output"
	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/cards"
	"github.com/refine-tui/refine-tui/pipeline/channel"
)

type flagCommand struct{ *app }

func (a flagCommand) command() *cobra.Command {
	var flag cards.Flag
	cmd := a.reports(&cobra.Command{
		Use:   "flag NAME",
		Short: "Suggest that a session is worth a skill",
		Long: `Raise a card that asks a trusted person whether a thread is worth a skill. No skill is written.
A thread gets one card: a second flag is refused, and names the first.`,
		Example: `  refine-tui flag flaky-date-tests --why 'They pass only with TZ=UTC.' --channel dev --thread 1790000000.000100`,
		Args:    asInUse,
		RunE: a.inWorkspace(func(w *pipeline.Workspace, args []string) error {
			flag.Name = args[0]
			return a.flag(w.Channels, w.Cards, flag)
		}),
	})
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().Changed("why") && cmd.Flags().Changed("thread") {
			return nil
		}
		return usageError(cmd, errors.New("flag needs --why TEXT and --thread ID, which is the id of the agent's session; "+
			"or run refine-tui logs, and press f on a turn"))
	}
	cmd.Flags().StringVar(&flag.Why, "why", "", "the reason, as `TEXT` for the person who decides")
	cmd.Flags().StringVar(&flag.Channel, "channel", "", "the id or `NAME` of the thread's channel (default: default)")
	cmd.Flags().StringVar(&flag.Thread, "thread", "", "the `ID` of the thread, as refine-tui logs --json has it in thread_ts")
	return cmd
}

func (a flagCommand) flag(channels *channel.Service, service *cards.Service, flag cards.Flag) error {
	if !channel.IsHostName(flag.Channel) {
		if err := a.checkChannel(channels, flag.Channel); err != nil {
			return err
		}
	}
	card, fresh, err := service.Flag(flag)
	if err != nil {
		return err
	}
	if a.json {
		if err := output.JSON(a.out, []model.Card{card}); err != nil {
			return err
		}
	} else if fresh {
		a.out.Linef("%s", card.Receipt())
	}
	if !fresh {
		a.out.Notef("this thread is already flagged: card %s, whose state is %s", card.ID, card.State)
		return errRefused
	}
	a.noteUnannouncedCard(card)
	if turns, err := service.Turns(context.Background(), card); err != nil {
		a.out.Notef("the card is stored, but its thread could not be looked for: %v", err)
	} else if len(turns) == 0 {
		a.out.Notef("no log holds the thread “%s”%s yet; the card can be drafted once one does", card.Thread, ofChannel(card))
	}
	return nil
}

func ofChannel(card model.Card) string {
	if !card.HasChannel() {
		return ""
	}
	return " of channel " + card.Channel
}

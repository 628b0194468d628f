package propose

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
)

const (
	// MaxMembers is the limit on the retrospectives of a room.
	MaxMembers = 8
	// replyRounds is how often they answer each other at most.
	replyRounds = 2
	// atOnce is how many work at the same time.
	atOnce = 4
	// messageChars bounds a message of a room.
	messageChars = 16_000
)

var (
	//go:embed prompts/reply.md
	replyPrompt string
	//go:embed prompts/conclude.md
	concludePrompt string
)

// Deliberate has some retrospectives propose apart and then answer each other. If they do not come to agree, one more
// settles it. It returns the one set, and the transcript of the room, masked, as Orphus exports one.
func (r Retrospective) Deliberate(ctx context.Context, label string, members int) (Answer, string, error) {
	room := room{label: label}
	for round := 0; round <= replyRounds; round++ {
		answers, err := r.round(ctx, &room, members)
		if err != nil {
			return Answer{}, "", err
		}
		if !slices.ContainsFunc(answers, func(a Answer) bool { return !sameChanges(a, answers[0]) }) {
			return answers[0], room.last(len(room.messages)), nil
		}
	}
	const chair = "chair"
	answer, err := r.speak(ctx, chair, room.prompt(concludePrompt, chair, members))
	room.post(chair, answer)
	return answer, room.last(len(room.messages)), err
}

// round asks every member. None hears what another says in the same round.
func (r Retrospective) round(ctx context.Context, room *room, members int) ([]Answer, error) {
	name := func(i int) string { return fmt.Sprintf("retro-%d", i+1) }
	answers := make([]Answer, members)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for i := range members {
		group.Go(func() (err error) {
			answers[i], err = r.speak(ctx, name(i), room.prompt(replyPrompt, name(i), members))
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for i, answer := range answers {
		room.post(name(i), answer)
	}
	return answers, nil
}

func (r Retrospective) speak(ctx context.Context, member, prompt string) (Answer, error) {
	answer, err := r.ask(ctx, prompt, func(what string) { r.Doing(member + ": " + what) })
	if err != nil {
		return Answer{}, fmt.Errorf("%s: %w", member, err)
	}
	return answer, nil
}

func sameChanges(a, b Answer) bool {
	changes := func(a Answer) []string {
		var all []string
		for _, p := range a.Proposals {
			all = append(all, p.TargetPath+"\n"+p.Diff)
		}
		return slices.Sorted(slices.Values(all))
	}
	return slices.Equal(changes(a), changes(b))
}

// room holds the messages of a deliberation, as they are exported.
type room struct {
	label    string
	messages []string
}

func (r *room) last(n int) string { return strings.Join(r.messages[len(r.messages)-n:], "") }

// prompt tells a member what was said in the last round. Before the first there is nothing to tell.
func (r *room) prompt(text, member string, members int) string {
	if len(r.messages) == 0 {
		return ""
	}
	return "\n" + strings.NewReplacer("{room}", r.label, "{member}", member, "{said}", r.last(members)).Replace(text)
}

func (r *room) post(member string, a Answer) {
	text := scrub.Cut(strings.TrimSpace(a.Remarks+"\n"+describe(a.Proposals)), messageChars)
	text = strings.ReplaceAll(text, "\n[", "\n [") // so that no line passes for the start of another's message
	now := time.Now().UTC().Format("2006-01-02T15:04:05.000Z")
	r.messages = append(r.messages, fmt.Sprintf("[%s] %s#%d: %s\n", now, member, len(r.messages)+1, text))
}

func describe(proposals []model.Proposal) string {
	if len(proposals) == 0 {
		return "I propose nothing."
	}
	var text strings.Builder
	for _, p := range proposals {
		fmt.Fprintf(&text, "\n\nTarget: %s\nWhy: %s\n", p.TargetPath, p.Justification)
		for _, c := range p.Evidence {
			fmt.Fprintf(&text, "Cited: %s, %s\n", c.Source, c.Locator)
		}
		text.WriteString(strings.TrimSuffix(p.Diff, "\n"))
	}
	return "I propose:" + text.String()
}

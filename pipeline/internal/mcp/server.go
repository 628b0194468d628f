// Package mcp serves an agent its tools: to flag work, to propose a change, to load a skill and to run a command.
// None writes a skill or acts on a card.
package mcp

import (
	"context"
	"fmt"
	"io"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/refine-tui/refine-tui/model"
)

// Caller is what a request says of who made it. Each field may be "".
type Caller struct {
	// Client is the name that the host gives itself.
	Client string
	Thread string
}

// Server is what the tools do.
type Server struct {
	Instructions string
	Flag         func(by Caller, name, why string) (card model.Card, fresh bool, err error)
	Load         func(by Caller, name string) (text string, err error)
	Propose      func(by Caller, change Change) (run string, err error)
	// Shell is nil where run_shell is not offered.
	Shell RunShell
}

const flagDescription = `Ask a trusted person whether the work in this thread should become a skill. It raises a card, and writes no skill.

Call it only if the thread holds something that the next agent would have to find out the hard way:
- debugging whose cause was not obvious
- a workaround that was found by trial
- a quirk of a tool or service that its docs lack

Never call it for routine work, and never on request just to show that it works. Most threads deserve no flag.
A thread gets one flag, so wait until you know what worked.`

type flagArguments struct {
	Name string `json:"name" jsonschema:"a short name for the skill, in lower case with hyphens, such as flaky-date-tests"`
	Why  string `json:"why" jsonschema:"a sentence or two for the person who decides: what was hard to find out, and what worked"`
}

// Serve answers one client until it closes in, or ctx ends.
func (s Server) Serve(ctx context.Context, in io.ReadCloser, out io.WriteCloser) error {
	self := &mcp.Implementation{Name: "refine-tui", Version: "1"}
	server := mcp.NewServer(self, &mcp.ServerOptions{Instructions: s.Instructions})
	mcp.AddTool(server, &mcp.Tool{
		Name: "flag_skill", Description: flagDescription,
		Annotations: &mcp.ToolAnnotations{DestructiveHint: new(false), IdempotentHint: true, OpenWorldHint: new(false)},
	}, s.flagSkill)
	mcp.AddTool(server, &mcp.Tool{
		Name: ProposeTool, Description: proposeDescription,
		Annotations: &mcp.ToolAnnotations{DestructiveHint: new(false), IdempotentHint: true, OpenWorldHint: new(false)},
	}, s.proposeChange)
	mcp.AddTool(server, loadTool(s.Instructions), s.loadSkill)
	if s.Shell != nil {
		mcp.AddTool(server, &mcp.Tool{Name: "run_shell", Description: shellDescription}, s.shellTool(ctx))
	}
	if err := server.Run(ctx, transport(in, out)); err != nil && ctx.Err() == nil {
		return fmt.Errorf("the MCP connection ended: %w", err)
	}
	return nil
}

func (s Server) flagSkill(_ context.Context, r *mcp.CallToolRequest, args flagArguments) (*mcp.CallToolResult, any, error) {
	card, fresh, err := s.Flag(callerOf(r), args.Name, args.Why)
	switch {
	case err != nil:
		return nil, nil, err
	case !fresh:
		return answer(fmt.Sprintf("No new card: this thread has card %s, whose state is %s. Do not flag it again.", card.ID, card.State))
	case card.NotifyProblem != "":
		return answer(card.Receipt() + "\nThe card is kept, but nobody was told of it: " + card.NotifyProblem)
	}
	return answer(card.Receipt() + "\nA trusted person will decide. No skill was written; carry on.")
}

func callerOf(r *mcp.CallToolRequest) (by Caller) {
	by.Thread, _ = r.Params.Meta["threadId"].(string) // only Codex sends one
	if client := r.ClientInfo(); client != nil {
		by.Client = client.Name
	}
	return by
}

func answer(text string) (*mcp.CallToolResult, any, error) {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, nil
}

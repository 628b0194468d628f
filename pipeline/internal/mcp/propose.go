package mcp

import (
	"context"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// ProposeTool is the name of the tool that queues a proposal.
const ProposeTool = "propose_change"

const proposeDescription = `Propose an edit to a file that tells agents what to do: a skill, an agent, a command, CLAUDE.md or AGENTS.md.
It changes no file. The proposal waits for a person, who sees it beside your current turn.

Call it when this turn has shown that such a file is wrong, or lacks something that the next agent will need.
Read the file first, and propose the smallest edit that would have helped. Each call stands alone.
You will not hear whether it fits or what is decided, so carry on as if the file stays as it is.`

// Change is what an agent proposes.
type Change struct {
	Path    string `json:"path"     jsonschema:"the file, from the project's root; a personal one starts with ~/, as in ~/.claude/skills/NAME/SKILL.md"`
	Why     string `json:"why"      jsonschema:"two or three sentences for the person who decides: what happened, and how this edit would have changed it"`
	OldText string `json:"old_text" jsonschema:"the exact text to replace, which must be in the file just once; empty to create the file"`
	NewText string `json:"new_text" jsonschema:"the text to put in its place, or all of a new file"`
}

func (s Server) proposeChange(_ context.Context, r *mcp.CallToolRequest, change Change) (*mcp.CallToolResult, any, error) {
	id, err := s.Propose(callerOf(r), change)
	if err != nil {
		return nil, nil, err
	}
	return answer(fmt.Sprintf("Queued as run %s. No file was changed. Tell the user that a proposal waits in refine-tui, and carry on.", id))
}

// Package hosts lists the hosts that we know, and answers for all of them at once.
package hosts

import (
	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/claude"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/codex"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/copilot"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/cursor"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/gemini"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hermes"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/opencode"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/orphus"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/pi"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/shmobster"
)

var all = []host.Host{
	claude.Host(),
	codex.Host(),
	orphus.Host(),
	pi.Host(),
	hermes.Host(),
	shmobster.Host(),
	gemini.Host(),
	opencode.Host(),
	copilot.Host(),
	cursor.Host(),
}

// common returns the hosts that are named even to a user who does not have them.
func common() []host.Host { return []host.Host{Get(claude.ID), Get(codex.ID)} }

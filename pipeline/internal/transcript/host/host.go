// Package host has the names that the files directly in pipeline still use.
package host

import (
	"github.com/refine-tui/refine-tui/pipeline/internal/host/claude"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/codex"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/pi"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
)

// Detail is logline's.
type Detail = logline.Detail

// These are logline's, and the hosts' ids.
const (
	Outline, Brief, Full = logline.Outline, logline.Brief, logline.Full
	Claude, Codex, Pi    = claude.ID, codex.ID, pi.ID
)

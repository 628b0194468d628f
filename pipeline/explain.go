package pipeline

import (
	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
)

// Explain says what would become of a command in a channel, and why. It runs nothing.
func (w *Workspace) Explain(channel, command string) (model.Ruling, error) {
	envelope, err := w.envelope(channel)
	if err != nil {
		return model.Ruling{}, err
	}
	ruling := envelope.Judge(command).Ruling
	ruling.Reason = scrub.Mask(ruling.Reason)
	return ruling, nil
}

package transcript

import (
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
)

// EachSpan yields the turns of one log in full, until yield returns false.
func EachSpan(path string, yield func(*Span) bool) error {
	text, err := Open(path)
	if err != nil {
		return err
	}
	defer text.Close()
	reading := Reading{File: path, Detail: logline.Full}
	return reading.Read(text, text.Info.Size(), yield)
}

package terminal

import (
	"encoding/json"
	"errors"
	"os"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
)

// The sequences that undo those of Take.
const (
	usualModes = ansi.ResetModeBracketedPaste + ansi.SetModeAutoWrap + ansi.ShowCursor + ansi.ResetModeAltScreenSaveCursor
	noMouse    = ansi.ResetModeMouseNormal + ansi.ResetModeMouseExtSgr
)

// Modes returns a terminal's settings as text, with which another process can Restore them.
func Modes(tty *os.File) (string, error) {
	state, err := term.GetState(tty.Fd())
	if err != nil {
		return "", err
	}
	text, err := json.Marshal(state)
	return string(text), err
}

// Restore is Release for a terminal that another process took.
func Restore(tty *os.File, modes string) error {
	var state term.State
	if err := json.Unmarshal([]byte(modes), &state); err != nil {
		return err
	}
	_, err := tty.WriteString(ansi.ResetStyle + noMouse + usualModes)
	return errors.Join(err, term.Restore(tty.Fd(), &state))
}

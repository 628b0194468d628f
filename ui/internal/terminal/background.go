package terminal

import (
	"image/color"
	"regexp"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
	"github.com/muesli/cancelreader"
)

// answerTime is how long a terminal has to tell its background.
const answerTime = 100 * time.Millisecond

var (
	backgroundAnswer = regexp.MustCompile(`\x1b\]11;([^\x07\x1b]*)`)
	attributesAnswer = regexp.MustCompile(`\x1b\[\?[\d;]*c`)
)

// HasDarkBackground asks the terminal, briefly. One that does not say is taken to be dark.
func (t *Terminal) HasDarkBackground() bool {
	in, out := t.Keyboard.File, t.out
	state, err := term.MakeRaw(in.Fd())
	if err != nil {
		return true
	}
	defer func() { _ = term.Restore(in.Fd(), state) }()
	reader, err := cancelreader.NewReader(in)
	if err != nil {
		return true
	}
	defer reader.Close()
	defer time.AfterFunc(answerTime, func() { reader.Cancel() }).Stop()

	// Nearly every terminal answers the second question, so that one which ignores the first costs no wait.
	_, err = out.WriteString(ansi.RequestBackgroundColor + ansi.RequestPrimaryDeviceAttributes)
	var answers []byte
	for buffer := make([]byte, 256); err == nil && !attributesAnswer.Match(answers); {
		var n int
		n, err = reader.Read(buffer)
		answers = append(answers, buffer[:n]...)
	}
	if answer := backgroundAnswer.FindSubmatch(answers); answer != nil {
		if background := ansi.XParseColor(string(answer[1])); background != nil {
			lightness, _, _, _ := color.GrayModel.Convert(background).RGBA()
			return lightness < 0x8000
		}
	}
	return true
}

package patch

import (
	"errors"
	"fmt"
	"strings"

	"github.com/refine-tui/refine-tui/model"
)

// replaceHeader starts a diff whose removed text is any part of a file, and need not be whole lines.
const replaceHeader = "@@ replace text @@\n"

// Replacement returns a diff that replaces the one place at which the target has old, or for "" creates the target.
// It is made without reading the target.
func Replacement(target, old, with string) string {
	if old == "" {
		return Unified(model.Change{Path: target, After: model.Present(with)})
	}
	marked := func(sign, text string) string { return sign + strings.ReplaceAll(text, "\n", "\n"+sign) + "\n" }
	return replaceHeader + marked("-", old) + marked("+", with)
}

// replace applies what follows the header of a Replacement.
func replace(before model.Content, body string) (Result, error) {
	sides := map[byte][]string{}
	for line := range strings.Lines(body) {
		sides[line[0]] = append(sides[line[0]], strings.TrimSuffix(line[1:], "\n"))
	}
	old, with := strings.Join(sides['-'], "\n"), strings.Join(sides['+'], "\n")
	if len(sides) != 2 || old == "" || sides['+'] == nil {
		return Result{}, &MalformedError{Reason: "a replacement needs lines that start with - and with +, and no others"}
	}
	if strings.Count(before.Text, "\r\n")*2 > strings.Count(before.Text, "\n") { // an agent sees and writes plain line ends
		crlf := strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n")
		old, with = crlf.Replace(old), crlf.Replace(with)
	}
	switch first := strings.Index(before.Text, old); {
	case !before.Exists:
		return Result{}, errors.New("the file does not exist")
	case first < 0:
		return Result{}, errors.New("the text to replace is not in the file")
	case first != strings.LastIndex(before.Text, old):
		return Result{}, fmt.Errorf("the text to replace is at %d places in the file", max(strings.Count(before.Text, old), 2))
	case old == with:
		return Result{}, errors.New("the diff changes nothing")
	}
	return Result{After: model.Present(strings.Replace(before.Text, old, with, 1))}, nil
}

package scrub

import (
	"regexp"
	"strings"
)

const privateKey = "private-key"

const (
	// keyHeaders is how many bytes may part a key from its BEGIN or END line. An encrypted key has headers there.
	keyHeaders = 200
	// keyMargin is how many may part two of its lines: an indent, quotes, or a file's name and a line number.
	keyMargin = 120
)

var (
	keyBegins = regexp.MustCompile(`BEGIN[ A-Z0-9]{0,40}PRIVATE KEY`)
	keyEnding = regexp.MustCompile(`END[ A-Z0-9]{0,40}PRIVATE KEY`)
	// keyLine leaves the letter of an escape before it out of its group.
	keyLine = regexp.MustCompile(`(?:\\[nrt])?((?:[A-Za-z0-9+/=]|\\/){32,})`)
	// keyTail matches the short last line of a key, up to the END line or to where the text was cut.
	keyTail = regexp.MustCompile(`^(?:\\[nrt]|[^A-Za-z])*?([A-Za-z0-9+/=]+)(?:(?:\\[nrt]|=\w{4}|[^A-Za-z])*?--END|$|…|\.\.\.)`)
	// notKeyLine matches a hash or a path.
	notKeyLine = regexp.MustCompile(`^(?:[^A-Z]*|=*)$`)
)

// privateKeys finds the lines of keys, of which the start or the end may be out of view.
// It takes only their base64, so that no words can be hidden by putting them between BEGIN and END.
func privateKeys(text string) []Secret {
	if !strings.Contains(text, "PRIVATE KEY") {
		return nil
	}
	var found []Secret
	for _, lines := range base64Blocks(text) {
		start, end := lines[0].Start, lines[len(lines)-1].End
		before, after := text[max(start-keyHeaders, 0):start], text[end:min(end+keyHeaders, len(text))]
		if !keyBegins.MatchString(before) && !keyEnding.MatchString(after) {
			continue
		}
		if tail := keyTail.FindStringSubmatchIndex(after); tail != nil {
			lines = append(lines, Secret{end + tail[2], end + tail[3], privateKey})
		}
		for i, line := range lines {
			if i > 0 && strings.TrimSpace(text[lines[i-1].End:line.Start]) == "" {
				found[len(found)-1].End = line.End
			} else {
				found = append(found, line)
			}
		}
	}
	return found
}

// base64Blocks returns the long runs of base64, with those that are close together in one block.
func base64Blocks(text string) [][]Secret {
	var blocks [][]Secret
	lastEnd := 0
	for _, m := range keyLine.FindAllStringSubmatchIndex(text, -1) {
		line := Secret{m[2], m[3], privateKey}
		if notKeyLine.MatchString(text[line.Start:line.End]) {
			continue
		}
		if blocks == nil || line.Start-lastEnd > keyMargin {
			blocks = append(blocks, nil)
		}
		blocks[len(blocks)-1] = append(blocks[len(blocks)-1], line)
		lastEnd = line.End
	}
	return blocks
}

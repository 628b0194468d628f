package patch

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// MalformedError reports a diff that reaches beyond the text of its one target.
type MalformedError struct{ Reason string }

func (e *MalformedError) Error() string { return e.Reason }

var (
	// Git's extended headers, and the envelope of Codex's patch tool.
	headerLine = regexp.MustCompile(`^(diff -|index [0-9a-f]+\.\.|Index: |={20,}$|(old|new|new file|deleted file) mode \d|` +
		`(rename|copy) (from|to) |(dis)?similarity index \d|Binary files |GIT binary patch|` +
		`\*\*\* (Begin Patch|End Patch|End of File|(Add|Update|Delete) File:|Move to:))`)
	refusedHeader = regexp.MustCompile(`^(old mode|new mode|new file mode|rename|copy|Binary|GIT binary|\*\*\* Move to:)`)
	codexFile     = regexp.MustCompile(`^\*\*\* (Add|Update|Delete) File: *(.*)`)
	timestamp     = regexp.MustCompile(`(\t.*| +\d{4}-\d\d-\d\d[ T]\d\d:.*)$`)
)

// gitPrefixes are what git puts before a name: a and b, or one of the others under diff.mnemonicPrefix.
var gitPrefixes = []string{"a", "b", "c", "i", "o", "w", "1", "2"}

// headers is what a diff says about its file.
type headers struct {
	target           string
	named            bool
	creates, deletes bool
}

func isHeader(line string) bool { return !isChange(line) && headerLine.MatchString(line) }

func (h *headers) readHeader(line string) error {
	line = strings.TrimSpace(line)
	switch m := codexFile.FindStringSubmatch(line); {
	case line == "new file mode 100644":
		h.creates = true
	case strings.HasPrefix(line, "deleted file mode"):
		h.deletes = true
	case refusedHeader.MatchString(line):
		return &MalformedError{fmt.Sprintf("the diff says %s, but a proposal may only change the text of its target", quote(line))}
	case strings.HasPrefix(line, "diff --git "):
		return h.checkGitNames(strings.TrimPrefix(line, "diff --git "))
	case m != nil:
		h.creates, h.deletes = h.creates || m[1] == "Add", h.deletes || m[1] == "Delete"
		return h.checkName(m[2])
	}
	return nil
}

// checkGitNames tries each space as the border between the two names, since a name may hold spaces too.
func (h *headers) checkGitNames(names string) error {
	for i := range min(len(names), 4*len(h.target)+16) {
		if names[i] == ' ' && h.isTarget(names[:i]) && h.isTarget(names[i+1:]) {
			return nil
		}
	}
	return h.otherFile(names)
}

func (h *headers) readFilePair(oldHeader, newHeader string) error {
	h.named = true
	oldName := strings.TrimSpace(timestamp.ReplaceAllString(oldHeader[len("--- "):], ""))
	newName := strings.TrimSpace(timestamp.ReplaceAllString(newHeader[len("+++ "):], ""))
	h.creates, h.deletes = h.creates || isNull(oldName), h.deletes || isNull(newName)
	if err := h.checkName(oldName); err != nil {
		return err
	}
	return h.checkName(newName)
}

func isNull(name string) bool {
	return name == "/dev/null" || name == "a/dev/null" || name == "b/dev/null"
}

func (h *headers) checkName(name string) error {
	if !h.isTarget(name) {
		return h.otherFile(name)
	}
	return nil
}

func (h *headers) otherFile(name string) error {
	return &MalformedError{fmt.Sprintf("the diff names %s, but the target is %s", name, h.target)}
}

func (h *headers) isTarget(name string) bool {
	if unquoted, err := strconv.Unquote(name); err == nil {
		name = unquoted
	}
	if name == "a" || name == "b" || isNull(name) || path.Clean(name) == path.Clean(h.target) {
		return true
	}
	side, rest, _ := strings.Cut(name, "/")
	return slices.Contains(gitPrefixes, side) && path.Clean(rest) == path.Clean(h.target)
}

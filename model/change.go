package model

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// Hash is a SHA-256 sum in hexadecimal. The empty Hash stands for a file that does not exist.
type Hash string

// HashOf returns the Hash of text.
func HashOf(text string) Hash {
	sum := sha256.Sum256([]byte(text))
	return Hash(hex.EncodeToString(sum[:]))
}

// Content is the bytes of a file. The zero Content is a file that does not exist.
type Content struct {
	Exists bool
	Text   string
}

// Present returns the Content of a file that holds text.
func Present(text string) Content { return Content{Exists: true, Text: text} }

// Hash identifies c.
func (c Content) Hash() Hash {
	if !c.Exists {
		return ""
	}
	return HashOf(c.Text)
}

// Change is a file's real bytes before and after. Path is relative to the root, with links resolved.
type Change struct {
	Path          string
	Before, After Content
}

// Diff is a Change laid out for reading, with secrets masked.
type Diff struct {
	Path       string `json:"path"`
	Created    bool   `json:"created,omitempty"`
	Deleted    bool   `json:"deleted,omitempty"`
	Added      int    `json:"added"`
	Removed    int    `json:"removed"`
	SizeBefore int    `json:"sizeBefore"`
	SizeAfter  int    `json:"sizeAfter"`
	Hunks      []Hunk `json:"hunks"`
	// Shebang is the file's first line if that names a program. It tells the language, and is neither masked nor shown.
	Shebang string `json:"-"`
}

// Stat sums the diff up in a few characters.
func (d Diff) Stat() string {
	switch {
	case d.Created:
		return fmt.Sprintf("new +%d", d.Added)
	case d.Deleted:
		return fmt.Sprintf("deleted −%d", d.Removed)
	}
	return fmt.Sprintf("+%d −%d", d.Added, d.Removed)
}

// Hunk is a run of changed lines with their context.
type Hunk []DiffLine

// DiffLine is a line of a Hunk. Old and New are its numbers on each side, and 0 on a side that lacks it.
type DiffLine struct {
	Old  int    `json:"old,omitempty"`
	New  int    `json:"new,omitempty"`
	Text string `json:"text"`
	// Unterminated marks a last line that has no newline.
	Unterminated bool  `json:"unterminated,omitempty"`
	Block        Block `json:"block,omitempty"`
}

// IsAdded reports whether only the result has the line.
func (l DiffLine) IsAdded() bool { return l.Old == 0 }

// IsRemoved reports whether the result lacks the line.
func (l DiffLine) IsRemoved() bool { return l.New == 0 }

// Block is the part of a Markdown file that a line stands in.
type Block string

// The kinds of Block.
const (
	Prose       Block = ""
	Frontmatter Block = "frontmatter"
	Code        Block = "code"
)

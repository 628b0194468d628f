package propose

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/llm"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

const (
	// pageBytes bounds the rows of a result.
	pageBytes = 24 << 10
	// noteChars bounds what repeats a model's own words: an error, or a report of progress.
	noteChars = 300
)

// Tools returns exactly read, search, find and ls. reading is told what each call looks at.
func Tools(scope Scope, reading func(what string)) []llm.Tool {
	return []llm.Tool{
		tool("read", "Read a page of a source or of an agent file, with line numbers. An agent's log is shown as turns in short; "+
			"set raw to see its lines in full.", `{"type": "object", "required": ["path"], "properties": {
			"path": {"type": "string", "description": "A source's label, or a file's path from the root or from ~/"},
			"offset": {"type": "integer", "description": "The first line, counted from 1"},
			"limit": {"type": "integer", "description": "The most lines to show"},
			"raw": {"type": "boolean", "description": "Show a log's lines as the JSON that they are"},
			"column": {"type": "integer", "description": "Show only the line at offset, raw, from this column on; for long lines"}}}`,
			scope.read, reading),
		tool("search", "Find the lines that contain some text, in any letter case. The text is literal, not a regular expression.",
			`{"type": "object", "required": ["pattern"], "properties": {
			"pattern": {"type": "string", "description": "The text to look for"},
			"path": {"type": "string", "description": "One source, file or folder; by default all sources and agent files"},
			"offset": {"type": "integer", "description": "The first line to look at in each file"}}}`,
			scope.search, reading),
		tool("find", "Find sources and agent files by name.", `{"type": "object", "required": ["pattern"], "properties": {
			"pattern": {"type": "string", "description": "A glob such as **/SKILL.md, or a part of the name"}}}`,
			scope.find, reading),
		tool("ls", "List the agent files below a folder. With no path, list the sources and every agent file.",
			`{"type": "object", "properties": {"path": {"type": "string", "description": "A folder's path from the root"}}}`,
			scope.list, reading),
	}
}

// tool makes a Tool of a function whose arguments can say what it is doing.
func tool[Args fmt.Stringer](name, description, schema string, call func(context.Context, Args) (string, error), reading func(string)) llm.Tool {
	return llm.Tool{Name: name, Description: description, Schema: json.RawMessage(schema),
		Call: func(ctx context.Context, raw json.RawMessage) (string, error) {
			var args Args
			if err := store.ParseJSON(cmp.Or(string(raw), "{}"), &args); err != nil {
				return "", fmt.Errorf("the arguments of %s are wrong: %w", name, err)
			}
			if reading != nil {
				reading(scrub.Cut(args.String(), noteChars))
			}
			result, err := call(ctx, args)
			if err != nil {
				return "", errors.New(scrub.Cut(err.Error(), noteChars))
			}
			return result, nil
		},
	}
}

// page is a result of bounded size.
type page struct {
	rows strings.Builder
	// rest says how to get what did not fit.
	rest string
}

// add adds a row and reports true, unless the page is full.
func (p *page) add(row string) bool {
	if p.rows.Len() > 0 && p.rows.Len()+len(row) > pageBytes {
		return false
	}
	p.rows.WriteString(head(row, pageBytes) + "\n")
	return true
}

// or returns the page, or the note if it has no rows.
func (p *page) or(note string) string {
	switch {
	case p.rest != "":
		return p.rows.String() + "[" + p.rest + "]"
	case p.rows.Len() == 0:
		return "[" + note + "]"
	}
	return p.rows.String()
}

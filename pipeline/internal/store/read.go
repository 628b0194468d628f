// Package store reads files within limits and writes them durably.
package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/refine-tui/refine-tui/model"
)

// MaxFile is the size limit of a proposal and of a target.
const MaxFile = 8 << 20

// ErrCutShort marks JSON that ends early, as a file does while it is being written.
var ErrCutShort = errors.New("the JSON ends early")

// Open opens a regular file for reading. It never waits, as opening a pipe would.
func Open(path string) (*os.File, fs.FileInfo, error) {
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil, err
	}
	info, err := f.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = &fs.PathError{Op: "read", Path: path, Err: errors.New("not a regular file")}
	}
	if err != nil {
		return nil, nil, errors.Join(err, f.Close())
	}
	return f, info, nil
}

// Read returns a file's content, which is the zero Content if there is no such file.
func Read(path string, limit int64) (model.Content, error) {
	f, info, err := Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return model.Content{}, nil
	} else if err != nil {
		return model.Content{}, err
	}
	defer f.Close()

	var text bytes.Buffer
	if info.Size() <= limit {
		text.Grow(int(info.Size()) + bytes.MinRead)
		if _, err := text.ReadFrom(io.LimitReader(f, limit+1)); err != nil {
			return model.Content{}, err
		}
	}
	if max(info.Size(), int64(text.Len())) > limit {
		tooLarge := fmt.Errorf("over the limit of %s", strings.Replace(humanize.IBytes(uint64(limit)), ".0", "", 1))
		return model.Content{}, &fs.PathError{Op: "read", Path: path, Err: tooLarge}
	}
	return model.Present(text.String()), nil
}

// Decode returns the text of a file that an editor may have saved with a byte-order mark.
func Decode(raw string) string {
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), raw) // these decoders replace, and never fail
	return text
}

// ParseJSON decodes a JSON file into v. Its errors name the line or the field.
func ParseJSON(raw string, v any) error {
	text := Decode(raw)
	invalid := func(offset int64, cause error) error {
		return fmt.Errorf("line %d is not valid JSON: %w", 1+strings.Count(text[:offset], "\n"), cause)
	}
	// Unlike json.Unmarshal, a Decoder tells an early end from a wrong character.
	decoder := json.NewDecoder(strings.NewReader(text))
	err := decoder.Decode(v)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return ErrCutShort
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return invalid(max(syntax.Offset-1, 0), err)
	}
	if rest := strings.TrimLeft(text[decoder.InputOffset():], " \t\r\n"); rest != "" {
		return invalid(int64(len(text)-len(rest)), errors.New("more text follows the end of the value"))
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Field == "" {
			return fmt.Errorf("it holds a JSON %s, not an object", wrong.Value)
		}
		return fmt.Errorf("%s must not be a JSON %s", wrong.Field, wrong.Value)
	}
	return err
}

// Cause strips the operation and path from a file error, for a message that names the file itself.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}

// ParseInput is ParseJSON for what a command got on standard input.
func ParseInput(input string, v any) error {
	if strings.TrimSpace(input) == "" {
		return errors.New("standard input is empty; it should hold one JSON object")
	}
	if err := ParseJSON(input, v); err != nil {
		return fmt.Errorf("standard input: %w", err)
	}
	return nil
}

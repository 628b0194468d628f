package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/tidwall/gjson"
)

// Version is the format version of what we keep in the state folder.
const Version = 1

// ErrNewer marks a file that is not damaged, but was written by a later release.
var ErrNewer = errors.New("upgrade refine-tui")

// NoLimit is the size limit for files that only we write.
const NoLimit = math.MaxInt64 - 1

// Indented returns v as tab-indented JSON, the way Orphus writes a run's files.
func Indented(v any) string { return encode(v, "\t") }

// Compact returns v as one line of JSON, with its newline.
func Compact(v any) string { return encode(v, "") }

func encode(v any, indent string) string {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", indent)
	if err := enc.Encode(v); err != nil {
		panic(err) // we encode only plain records
	}
	return b.String()
}

// Load reads a versioned JSON file of ours into v, and reports whether there was one.
func Load(path string, v any) (bool, error) {
	content, err := Read(path, NoLimit)
	if err != nil || !content.Exists {
		return false, err
	}
	return true, parseVersioned(path, content.Text, v)
}

func parseVersioned(path, text string, v any) error {
	if version := gjson.Get(text, "version").Int(); version > Version {
		return fmt.Errorf("%s has format version %d, and this program reads up to %d: %w", path, version, Version, ErrNewer)
	}
	if err := json.Unmarshal([]byte(text), v); err != nil {
		return fmt.Errorf("%s is damaged: %w", path, err)
	}
	return nil
}

// LoadLines reads a file that Append wrote. A line torn by a crash was never acknowledged, so it is passed over.
func LoadLines[T any](path string) ([]T, error) {
	content, err := Read(path, NoLimit)
	if err != nil {
		return nil, err
	}
	var records []T
	for line := range strings.Lines(content.Text) {
		if !gjson.Valid(line) {
			continue
		}
		var record T
		if err := parseVersioned(path, line, &record); err != nil {
			return nil, err
		}
		records = append(records, record)
	}
	return records, nil
}

// Append adds records to a private file, one line of JSON each, durably. Writers in parallel never interleave.
func Append[T any](path string, records ...T) (err error) {
	if err := MakeDir(filepath.Dir(path)); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	if err := syscall.Flock(int(f.Fd()), syscall.LOCK_EX); err != nil {
		return err
	}
	info, err := f.Stat()
	if err != nil {
		return err
	}

	var lines strings.Builder
	last := make([]byte, 1)
	if _, err := f.ReadAt(last, info.Size()-1); err == nil && last[0] != '\n' {
		lines.WriteByte('\n') // a torn line must not swallow ours
	}
	for _, record := range records {
		lines.WriteString(Compact(record))
	}
	if _, err := f.WriteString(lines.String()); err != nil {
		return err
	}
	if err := f.Sync(); err != nil || info.Size() > 0 {
		return err
	}
	return SyncDir(filepath.Dir(path))
}

package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"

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
	if err := checkVersion(path, content.Text); err != nil {
		return true, err
	}
	if err := ParseJSON(content.Text, v); err != nil {
		return true, fmt.Errorf("%s is damaged: %w", path, err)
	}
	if !gjson.Get(content.Text, "version").Exists() {
		return true, fmt.Errorf("%s is damaged: it has no version", path)
	}
	return true, nil
}

func checkVersion(path, text string) error {
	if version := gjson.Get(text, "version").Int(); version > Version {
		return fmt.Errorf("%s has format version %d, and this program reads up to %d: %w", path, version, Version, ErrNewer)
	}
	return nil
}

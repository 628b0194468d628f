package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/tidwall/gjson"
)

// A journal is a private file that only grows, with a JSON object on each line. The last field of a line is a checksum
// of the others, except in the lines that the first release wrote.
const sumField = `,"sum":"`

// DamageError says that some lines of a journal are not as they were written.
type DamageError struct {
	Path string
	// Line is the last damaged line, and Before counts the sound records above it.
	Line, Before int
}

func (e *DamageError) Error() string { return fmt.Sprintf("%s is damaged at line %d", e.Path, e.Line) }

// SplitDamage tells the damage that LoadLines reports from a failure to read. The zero DamageError is no damage.
func SplitDamage(err error) (DamageError, error) {
	if damage, ok := errors.AsType[*DamageError](err); ok {
		return *damage, nil
	}
	return DamageError{}, err
}

// LoadLines returns the sound records of a journal, with a *DamageError if there is any other line.
// A line torn by a crash was never acknowledged, so it is no damage.
func LoadLines[T any](path string) ([]T, error) {
	text, err := readJournal(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case text == "": // a journal is made with its first line
		return nil, &DamageError{Path: path, Line: 1}
	}

	var records []T
	var damage error
	lines := slices.Collect(strings.Lines(Decode(text)))
	for i, line := range lines {
		line = strings.TrimRight(line, "\r\n")
		if line == "" && i > 0 {
			continue
		}
		record, err := parseLine[T](path, line)
		switch {
		case err == nil:
			records = append(records, record)
		case errors.Is(err, ErrNewer):
			return nil, err
		case !isTorn(lines[i:]):
			damage = &DamageError{path, i + 1, len(records)}
		}
	}
	return records, damage
}

func readJournal(path string) (string, error) {
	f, _, err := Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	if err := syscall.Flock(int(f.Fd()), syscall.LOCK_SH); err != nil { // a writer may be replacing a torn tail
		return "", err
	}
	text, err := io.ReadAll(f)
	return string(text), err
}

func parseLine[T any](path, line string) (record T, err error) {
	at := strings.LastIndex(line, sumField)
	if at >= 0 && line != withSum(line[:at]) || !strings.HasPrefix(line, "{") || !gjson.Valid(line) {
		return record, errors.New("the line is not as it was written")
	}
	if err := checkVersion(path, line); err != nil {
		return record, err
	}
	decoder := json.NewDecoder(strings.NewReader(line))
	if at < 0 {
		decoder.DisallowUnknownFields() // without a sum, this is how a changed name shows
	}
	if err := decoder.Decode(&record); err != nil {
		return record, err
	}
	if checked, ok := any(record).(interface{ Check() error }); ok {
		err = checked.Check()
	}
	return record, err
}

// withSum closes an object that lacks its last brace.
func withSum(fields string) string {
	return fmt.Sprintf(`%s%s%08x"}`, fields, sumField, crc32.ChecksumIEEE([]byte(fields)))
}

// isTorn reports whether the first of a journal's remaining lines is one that a crash cut short.
func isTorn(rest []string) bool {
	line, ended := strings.CutSuffix(rest[0], "\n")
	if !strings.HasPrefix(line, "{") || !errors.Is(ParseJSON(line, new(json.RawMessage)), ErrCutShort) {
		return false
	}
	if !ended {
		return true
	}
	// The first release ended a torn line and wrote on below it, so the next line is one of its own.
	lostLastQuote := strings.HasSuffix(line, "}") && gjson.Valid(line+`"}`)
	return len(rest) > 1 && strings.HasPrefix(rest[1], "{") && !strings.Contains(line+rest[1], sumField) && !lostLastQuote
}

// Append adds records to a journal, durably. Writers in parallel never interleave, and damage stays to be seen.
func Append[T any](path string, records ...T) error {
	var lines strings.Builder
	for _, record := range records {
		lines.WriteString(withSum(strings.TrimSuffix(Compact(record), "}\n")) + "\n")
	}
	if len(records) == 0 {
		return nil
	}
	return appendLines(path, lines.String(), dropTornTail)
}

// AppendToLog is Append for a log that other programs read too, whose lines have no checksum.
func AppendToLog(path string, record any) error { return appendLines(path, Compact(record), endLine) }

// appendLines calls mend first if the file does not end in a newline.
func appendLines(path, lines string, mend func(*os.File) error) (err error) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		if err := createWhole(path, lines); !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	f, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND, 0)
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
	last := make([]byte, 1)
	if _, err := f.ReadAt(last, info.Size()-1); err != nil || last[0] != '\n' {
		if err := mend(f); err != nil {
			return err
		}
	}
	if _, err := f.WriteString(lines); err != nil {
		return err
	}
	return f.Sync()
}

func endLine(f *os.File) error {
	_, err := f.WriteString("\n")
	return err
}

// dropTornTail also drops the torn lines that the first release left right above the tail.
func dropTornTail(f *os.File) error {
	text, err := io.ReadAll(f)
	if err != nil {
		return err
	}
	lines, size := slices.Collect(strings.Lines(string(text))), len(text)
	for i := len(lines) - 1; i >= 0 && isTorn(lines[i:]); i-- {
		size -= len(lines[i])
	}
	if size == len(text) {
		return endLine(f)
	}
	return f.Truncate(int64(size))
}

// createWhole makes a private file that nobody ever finds empty. It fails with fs.ErrExist if there is one.
func createWhole(path, text string) error {
	dir := filepath.Dir(path)
	if err := MakeDir(dir); err != nil {
		return err
	}
	disk, err := OpenDisk(dir)
	if err != nil {
		return err
	}
	defer disk.Close()
	// A link fails if the name is taken, as RenameNew does, but more file systems have it.
	err = putWhole(disk, filepath.Base(path), text, Private(), func(temp, _ string) error {
		defer disk.Remove(temp) //nolint:errcheck // a spare name does no harm
		return os.Link(filepath.Join(dir, temp), path)
	})
	if err != nil {
		return &fs.PathError{Op: "write", Path: path, Err: Cause(err)}
	}
	return nil
}

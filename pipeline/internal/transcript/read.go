// Package transcript reads the logs of every host as turns. What it returns is unmasked, unless the name says otherwise.
package transcript

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
)

// Stream is the text of a log.
type Stream struct {
	io.Reader
	// File is the log on disk. Offsets in the text are offsets in it only if the stream is Plain.
	File  *os.File
	Info  os.FileInfo
	Plain bool

	decoder *zstd.Decoder
}

// Open opens a log, which may be compressed with zstd, or be in UTF-16 as PowerShell saves it.
func Open(path string) (*Stream, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	buffered := bufio.NewReaderSize(f, 16)
	s := &Stream{Reader: buffered, File: f}
	if s.Info, err = f.Stat(); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	switch magic, _ := buffered.Peek(4); { // a read that fails here fails again
	case bytes.Equal(magic, []byte("\x28\xb5\x2f\xfd")):
		if s.decoder, err = zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1)); err != nil {
			return nil, errors.Join(err, f.Close())
		}
		s.Reader = s.decoder
	case bytes.HasPrefix(magic, []byte("\xff\xfe")), bytes.HasPrefix(magic, []byte("\xfe\xff")):
		s.Reader = transform.NewReader(buffered, unicode.BOMOverride(transform.Nop))
	default:
		s.Plain = s.Info.Mode().IsRegular()
	}
	return s, nil
}

// Close closes the log.
func (s *Stream) Close() error {
	if s.decoder != nil {
		s.decoder.Close()
	}
	return s.File.Close()
}

func (s *Stream) size() int64 {
	if s.Plain {
		return s.Info.Size()
	}
	return math.MaxInt32
}

// Reading is a pass over a log, or over a part of it that starts with a turn.
type Reading struct {
	File   string
	Detail logline.Detail
	// Thread is the one that the log's header names. Read sets it when it meets the header.
	Thread string
	// Parent, Cwd and Delegated are the header's too. A later pass needs them all.
	Parent, Cwd string
	Delegated   bool
	// From is where the text starts. Read moves it to where a later pass must start, once the log has grown.
	From Position
	// Unended is set by Read to the number of the line after the last line end.
	Unended int
	// Wanted, if set, can turn down a captured turn before it is parsed. It is called concurrently.
	Wanted func(record []byte) bool
	// Skip, if set, is told of each line that cannot be read.
	Skip func(model.SkippedLine)

	recognised, foreign bool
}

// IsNoLog reports whether there were lines, and none of a known format. A first line still being written is neither.
func (r *Reading) IsNoLog() bool { return r.foreign && !r.recognised }

// Read yields the turns in text, which is about size bytes long. Repeats are still in them, and lessons not yet.
func (r *Reading) Read(text io.Reader, size int64, yield func(*Span) bool) error {
	lines := lineReader{detail: r.Detail, wanted: r.Wanted, size: size, next: Position{r.From.Offset, max(r.From.Line, 1)}}
	name, _, _ := strings.Cut(filepath.Base(r.File), ".jsonl")
	a := assembler{file: r.File, thread: cmp.Or(r.Thread, name), parent: r.Parent, cwd: r.Cwd, delegated: r.Delegated}
	more := true
	err := lines.each(text, func(l *line) bool {
		if l.err != nil {
			r.foreign = r.foreign || l.Line > 1 || !errors.Is(l.err, errCutShort)
			if r.Skip != nil {
				r.Skip(model.SkippedLine{File: r.File, Line: l.Line, Reason: l.err.Error()})
			}
			return true
		}
		r.recognised = true
		if l.Header && r.Thread == "" && l.Thread != "" {
			r.Thread, a.thread = l.Thread, l.Thread
			r.Parent, a.parent, r.Cwd, a.cwd = l.Parent, l.Parent, l.Cwd, l.Cwd
			r.Delegated, a.delegated = l.Delegated, l.Delegated
		}
		more = a.add(l, yield)
		return more
	})
	r.From, r.Unended, r.recognised = lines.next, lines.next.Line, r.recognised || lines.passedOver
	if len(a.open) > 0 && a.open[0].Start < r.From.Offset {
		r.From = Position{a.open[0].Start, a.open[0].Line}
	}
	for _, s := range a.open {
		more = more && yield(s)
	}
	return err
}

// Decode reads one turn in the capture format.
func Decode(text []byte) (model.Turn, error) {
	r := newReader(logline.Full)
	e, err := r.Read(logline.Trim(text))
	if err != nil {
		return model.Turn{}, err
	}
	if e.Record == nil {
		return model.Turn{}, errors.New("a line of a host's own log, not a turn")
	}
	return *e.Record, nil
}

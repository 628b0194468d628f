package transcript

import (
	"bytes"
	"errors"
	"io"
	"os"
	"runtime"
	"slices"
	"sync"

	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/host"
)

const (
	// blockSize lets a block stay in a core's cache between being read and being parsed.
	blockSize = 256 << 10
	maxLine   = 64 << 20
)

var errTooLong = errors.New("the line is longer than 64 MiB")

// Position is the start of a line: its offset, and its number, which counts from 1.
type Position struct {
	Offset int64
	Line   int
}

// line is a line that was read, or the reason why it was not.
type line struct {
	Position
	end int64
	host.Entry
	err error
}

// block is a run of whole lines. Positions in it count from its own start.
type block struct {
	text []byte
	// mapping holds text, if that is mapped from the file.
	mapping []byte
	// dropped is the length of a line before text that was too long to keep.
	dropped int64
	err     error // io.EOF in the last block

	reader   host.Reader
	lines    []line
	newlines int
	// ended is the length of the block up to its last line end.
	ended      int64
	passedOver bool
}

// splitter cuts a stream into blocks.
type splitter struct {
	from io.Reader
	size int
	rest []byte
	// file is set for as long as blocks can be mapped from it, at offset.
	file   *os.File
	offset int64
}

func (s *splitter) fill(b *block) {
	if s.fillMapped(b) {
		return
	}
	if cap(b.text) > 4*blockSize {
		b.text, b.reader = nil, host.Reader{Detail: b.reader.Detail}
	}
	b.text, b.dropped, b.err = append(b.text[:0], s.rest...), 0, nil
	for {
		start := len(b.text)
		if start > blockSize && cap(b.text) < start+s.size {
			b.text = slices.Grow(b.text, start) // append would copy a long line many times over
		}
		b.text = slices.Grow(b.text, s.size)
		n, err := readSome(s.from, b.text[start:start+s.size])
		b.text, b.err = b.text[:start+n], err
		first := bytes.IndexByte(b.text[start:], '\n')
		switch {
		case first < 0 && (b.dropped > 0 || len(b.text) > maxLine):
			b.dropped, b.text = b.dropped+int64(len(b.text)), b.text[:0]
		case first >= 0 && (b.dropped > 0 || start+first > maxLine):
			b.dropped, b.text = b.dropped+int64(start+first), b.text[start+first:]
		}
		if err != nil {
			return
		}
		if first >= 0 {
			end := bytes.LastIndexByte(b.text, '\n') + 1
			b.text, s.rest = b.text[:end], append(s.rest[:0], b.text[end:]...)
			return
		}
	}
}

// readSome is io.ReadFull without its renaming of io.EOF, which would hide a compressed file that is cut short.
func readSome(r io.Reader, into []byte) (total int, err error) {
	for total < len(into) && err == nil {
		var n int
		n, err = r.Read(into[total:])
		total += n
	}
	return total, err
}

// parse reads the block's lines, less the captured turns that wanted turns down.
func (b *block) parse(wanted func([]byte) bool) {
	defer b.unmap()
	b.guard(func() { b.parseLines(wanted) })
}

func (b *block) parseLines(wanted func([]byte) bool) {
	clear(b.lines)
	b.lines, b.newlines, b.ended = b.lines[:0], 0, 0
	if b.dropped > 0 {
		b.lines = append(b.lines, line{end: b.dropped, err: errTooLong})
	}
	offset := b.dropped
	for text := range bytes.Lines(b.text) {
		at := Position{offset, b.newlines}
		offset += int64(len(text))
		if text[len(text)-1] == '\n' {
			text = text[:len(text)-1]
			b.newlines, b.ended = b.newlines+1, offset
		}
		text = host.Trim(text)
		if len(text) == 0 {
			continue
		}
		if wanted != nil && text[len(text)-1] == '}' && host.OpensLikeRecord(text) && !wanted(text) {
			b.passedOver = true
			continue
		}
		entry, err := b.reader.Read(text)
		b.lines = append(b.lines, line{at, offset, entry, err})
	}
}

// lineReader reads the lines of a stream.
type lineReader struct {
	detail host.Detail
	wanted func(record []byte) bool
	// size is about how long the stream is. A short one is read without goroutines or a large buffer.
	size int64
	// next is the start of the first line that has not been read up to its line end.
	next Position
	// passedOver is set once wanted has turned a line down.
	passedOver bool
}

// each yields the lines of r in order, while other goroutines read and parse those ahead.
func (lr *lineReader) each(r io.Reader, yield func(*line) bool) error {
	s := &splitter{from: r, size: int(min(max(lr.size+1, 512), blockSize))}
	if lr.size <= blockSize {
		for b := (&block{reader: host.Reader{Detail: lr.detail}}); ; {
			s.fill(b)
			b.parse(lr.wanted)
			if more, err := lr.deliver(b, yield); !more {
				return err
			}
		}
	}

	// Mapping pays only if most lines are passed over.
	if stream, ok := r.(*Stream); ok && stream.Plain && lr.wanted != nil {
		s.file = stream.File
	}
	type worker struct {
		block
		mayRead, parsed, delivered chan struct{}
	}
	ring := make([]worker, min(runtime.GOMAXPROCS(0)+2, 6))
	for i := range ring {
		ring[i] = worker{block{reader: host.Reader{Detail: lr.detail}}, make(chan struct{}, 1), make(chan struct{}, 1), make(chan struct{}, 1)}
	}
	stop := make(chan struct{})
	await := func(c chan struct{}) bool {
		select {
		case <-c:
			return true
		case <-stop:
			return false
		}
	}
	var workers sync.WaitGroup
	defer workers.Wait()
	defer close(stop)
	for i := range ring {
		workers.Go(func() {
			for w := &ring[i]; await(w.mayRead); {
				if s.fill(&w.block); w.err == nil {
					ring[(i+1)%len(ring)].mayRead <- struct{}{}
				}
				w.parse(lr.wanted)
				if w.parsed <- (struct{}{}); !await(w.delivered) {
					return
				}
			}
		})
	}
	ring[0].mayRead <- struct{}{}
	for i := 0; ; i++ {
		w := &ring[i%len(ring)]
		<-w.parsed
		if more, err := lr.deliver(&w.block, yield); !more {
			return err
		}
		w.delivered <- struct{}{}
	}
}

func (lr *lineReader) deliver(b *block, yield func(*line) bool) (more bool, err error) {
	for i := range b.lines {
		l := &b.lines[i]
		l.Offset, l.end, l.Line = l.Offset+lr.next.Offset, l.end+lr.next.Offset, l.Line+lr.next.Line
		if !yield(l) {
			return false, nil
		}
	}
	lr.passedOver = lr.passedOver || b.passedOver
	lr.next = Position{lr.next.Offset + b.ended, lr.next.Line + b.newlines}
	if errors.Is(b.err, io.EOF) {
		return false, nil
	}
	return b.err == nil, b.err
}

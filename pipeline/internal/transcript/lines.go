package transcript

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"runtime"
	"slices"
	"sync"

	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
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
	logline.Entry
	err error
}

// block is a run of whole lines. Positions in it count from its own start.
type block struct {
	text []byte
	// dropped is the length of a line before text that was too long to keep.
	dropped int64
	err     error // io.EOF in the last block

	reader   reader
	lines    []line
	newlines int
	// ended is the length of the block up to its last line end.
	ended      int64
	passedOver bool
	// parsed gets a value when a worker has parsed the block.
	parsed chan struct{}
}

// blocks spares each of many small logs the making and collecting of its buffers, which takes longer than parsing it.
var blocks = sync.Pool{New: func() any { return &block{reader: newReader(0), parsed: make(chan struct{}, 1)} }}

func takeBlock(detail logline.Detail) *block {
	b := blocks.Get().(*block)
	b.reader.Detail, b.passedOver = detail, false
	return b
}

// release gives back a block that no worker has.
func (b *block) release() {
	select {
	case <-b.parsed:
	default:
	}
	blocks.Put(b)
}

// splitter cuts a stream into blocks.
type splitter struct {
	from io.Reader
	size int
	rest []byte

	mu    sync.Mutex
	ended bool
}

func (s *splitter) fill(b *block) {
	if cap(b.text) > 4*max(s.size, blockSize) { // it grew for one long line
		b.text, b.reader = nil, newReader(b.reader.Detail)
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
		whole := text
		text = logline.Trim(text)
		if len(text) == 0 {
			continue
		}
		if wanted != nil && text[len(text)-1] == '}' && opensLikeRecord(text) && !wanted(text) {
			b.passedOver = true
			continue
		}
		entry, err := b.reader.Read(text)
		if !errors.Is(err, errBroken) || !b.parseJoined(at, offset, bytes.IndexByte(whole, '{'), text) {
			b.lines = append(b.lines, line{at, offset, entry, err})
		}
	}
}

// parseJoined reads a line of several objects, as two writers leave it, and reports whether it is one.
// The text starts indent bytes into the line. Each object gets its own bytes, so that a turn can start with any.
func (b *block) parseJoined(at Position, end int64, indent int, text []byte) bool {
	objects := b.reader.parser.Split(text)
	next := at.Offset + int64(indent)
	for i, object := range objects {
		if next += int64(len(object)); i == len(objects)-1 {
			next = end
		}
		entry, err := b.reader.Read(logline.Trim(object))
		b.lines = append(b.lines, line{at, next, entry, err})
		at.Offset = next
	}
	return objects != nil
}

// lineReader reads the lines of a stream.
type lineReader struct {
	detail logline.Detail
	wanted func(record []byte) bool
	// size is about how long the stream is.
	size int64
	// next is the start of the first line that has not been read up to its line end.
	next Position
	// passedOver is set once wanted has turned a line down.
	passedOver bool
}

// each yields the lines of r in order, with their positions in the whole stream.
func (lr *lineReader) each(r io.Reader, yield func(*line) bool) error {
	parse := lr.parseAhead
	if lr.size <= 4*blockSize {
		parse = lr.parseInTurn
	}
	for b := range parse(r) {
		for i := range b.lines {
			l := &b.lines[i]
			l.Line += lr.next.Line
			l.Offset += lr.next.Offset
			l.end += lr.next.Offset
			if !yield(l) {
				return nil
			}
		}
		lr.passedOver = lr.passedOver || b.passedOver
		lr.next = Position{lr.next.Offset + b.ended, lr.next.Line + b.newlines}
		if errors.Is(b.err, io.EOF) {
			break
		} else if b.err != nil {
			return b.err
		}
	}
	return nil
}

// parseInTurn yields the blocks of a short stream, which is not worth goroutines or a large buffer.
func (lr *lineReader) parseInTurn(r io.Reader) iter.Seq[*block] {
	return func(yield func(*block) bool) {
		s := &splitter{from: r, size: int(min(max(lr.size+1, 512), blockSize))}
		b := takeBlock(lr.detail)
		defer b.release()
		for more := true; more; more = yield(b) {
			s.fill(b)
			b.parse(lr.wanted)
		}
	}
}

// parseAhead yields the blocks of a stream in order, while workers read and parse those that follow.
// A few blocks go round: a worker takes a free one, fills it, queues it and parses it, and it is freed once yielded.
func (lr *lineReader) parseAhead(r io.Reader) iter.Seq[*block] {
	return func(yield func(*block) bool) {
		count := min(runtime.GOMAXPROCS(0)+2, 6)
		free, queue := make(chan *block, count), make(chan *block, count)
		s := &splitter{from: r, size: blockSize}
		if lr.wanted != nil {
			s.size *= 4 // most lines may be passed over, and handing small blocks on would then take longer than parsing
		}
		for range count {
			b := takeBlock(lr.detail)
			defer b.release()
			free <- b
		}
		var workers sync.WaitGroup
		defer workers.Wait()
		defer close(free)
		for range count {
			workers.Go(func() {
				for b := range free {
					if s.fillAndQueue(b, queue) {
						b.parse(lr.wanted)
						b.parsed <- struct{}{}
					}
				}
			})
		}
		for b := range queue {
			<-b.parsed
			if !yield(b) {
				return
			}
			free <- b
		}
	}
}

// fillAndQueue does both under one lock, so that the queue is in the order of the stream. After the end it does neither.
func (s *splitter) fillAndQueue(b *block, queue chan<- *block) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended {
		return false
	}
	s.fill(b)
	s.ended = b.err != nil
	queue <- b
	return true
}

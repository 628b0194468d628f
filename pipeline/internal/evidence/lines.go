package evidence

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
)

const (
	// maxLineBytes is how much of a line we read. The rest of it is passed over.
	maxLineBytes = 1 << 20
	// maxLineChars is how much of a line we show.
	maxLineChars = 2000
	// pageBytes bounds a page of a source, so that masking it stays quick.
	pageBytes = 128 << 10
)

// eachLine calls visit with each line of a file's first size bytes, without its line end, until visit returns false.
// It reads the file as Logs does, so that a line has one number in both.
func eachLine(path string, size int64, visit func(number int, line []byte) bool) error {
	stream, err := transcript.Open(path)
	if err != nil {
		return err
	}
	defer stream.Close()
	r := stream.Reader
	if stream.Plain {
		r = io.LimitReader(r, size)
	}
	lines := bufio.NewReaderSize(r, maxLineBytes)
	for number := 1; ; number++ {
		line, more, err := lines.ReadLine()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if number == 1 {
			line = bytes.TrimPrefix(line, []byte("\ufeff"))
		}
		if !visit(number, line) {
			return nil
		}
		for more && err == nil {
			_, more, err = lines.ReadLine()
		}
	}
}

// Page returns the lines of a source from line first on, masked, and whether more follow.
func Page(path string, first int) (lines []model.SourceLine, more bool, err error) {
	f, info, err := store.Open(path)
	if err != nil {
		return nil, false, err
	}
	defer f.Close()
	size := 0
	var page excerpter
	err = eachLine(path, info.Size(), func(number int, line []byte) bool {
		more = size >= pageBytes
		wanted := number >= first && !more
		if wanted {
			size += min(len(line), keptBytes) + 1
		}
		page.add(number, line, wanted)
		return !more || page.needsMore()
	})
	return page.lines(), more, err
}

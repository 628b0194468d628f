package transcript

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/jsonline"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
)

// reader reads a line of any host's log. It is not safe for concurrent use.
type reader struct {
	logline.Reader

	parser jsonline.Parser
}

func newReader(detail logline.Detail) reader {
	return reader{Reader: logline.Reader{Detail: detail, Tools: hosts.Tools()}}
}

// Why a line cannot be read.
var (
	errCutShort = errors.New("the line is cut short")
	errNotJSON  = errors.New("not a JSON object")
	errBroken   = errors.New("broken JSON")
)

// Read reads a trimmed line. The entry shares no memory with it.
func (r *reader) Read(line []byte) (logline.Entry, error) {
	v, ok := r.parser.Parse(line)
	switch {
	case !bytes.HasPrefix(line, []byte("{")):
		return logline.Entry{}, errNotJSON
	case !ok && !bytes.HasSuffix(line, []byte("}")):
		return logline.Entry{}, errCutShort
	case !ok:
		return logline.Entry{}, errBroken
	case opensLikeRecord(line):
		return r.record(v)
	}
	kind := v.Get("type")
	if entry, ok := hosts.ReadLine(&r.Reader, v, kind.Bytes()); ok {
		return entry, nil
	}
	if !kind.Exists() {
		return r.record(v)
	}
	return logline.Entry{}, fmt.Errorf("unknown line type %q", kind.Text())
}

// IsOfLog tells a host's bookkeeping, which is left out of the turns, from any other JSON.
func IsOfLog(line string) bool {
	r := newReader(logline.Outline)
	_, err := r.Read([]byte(line))
	return err == nil
}

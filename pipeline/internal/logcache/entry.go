package logcache

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"hash/crc32"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/lesson"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
)

// entry is what is known of one log.
type entry struct {
	header
	outlines transcript.Outlines
	// skipped holds the first few lines that could not be read, with masked reasons.
	skipped  []model.SkippedLine
	observed []observed
}

// observed is what the turn that starts at a line shows.
type observed struct {
	Line         int
	Observations []lesson.Observation
}

// header is the part of an entry that has a fixed size.
type header struct {
	// Format stands for the program that wrote the entry.
	Format uint64
	Log    fingerprint
	// Now says how much the entry holds, and Settled how much of it stays, whatever is appended to the log.
	Now, Settled extent
}

// extent is a start of a log, and how much of an entry stands for it.
type extent struct {
	Offset, Line                    int64
	Turns, Names, Observed, Skipped int64
}

// dropUnsettled leaves the turns that cannot grow.
func (e *entry) dropUnsettled() {
	e.Now = e.Settled
	e.outlines = transcript.Outlines{Names: e.outlines.Names[:e.Now.Names], Turns: e.outlines.Turns[:e.Now.Turns]}
	e.skipped, e.observed = e.skipped[:min(int(e.Now.Skipped), len(e.skipped))], e.observed[:e.Now.Observed]
}

// hasSecret reports whether a name, from the given one on, would have to be masked. Filters need names as they are.
func (e *entry) hasSecret(from int64) bool {
	return slices.ContainsFunc(e.outlines.Names[from:], func(name string) bool { return scrub.Mask(name) != name })
}

func checksum(sum uint32, text []byte) uint32 {
	return crc32.Update(sum, crc32.MakeTable(crc32.Castagnoli), text)
}

// encode returns the entry as a file, which ends in its checksum.
func (e *entry) encode() ([]byte, error) {
	out, err := binary.Append(nil, binary.LittleEndian, &e.header)
	if err != nil {
		return nil, err
	}
	addText := func(text string) { out = append(binary.AppendUvarint(out, uint64(len(text))), text...) }
	out = append(out, e.outlines.Turns...)
	for _, name := range e.outlines.Names {
		addText(name)
	}
	for _, l := range e.skipped {
		out = binary.AppendUvarint(out, uint64(l.Line))
		addText(l.Reason)
	}
	file := bytes.NewBuffer(out)
	if len(e.observed) > 0 {
		err = gob.NewEncoder(file).Encode(e.observed)
	}
	return binary.LittleEndian.AppendUint32(file.Bytes(), checksum(0, file.Bytes())), err
}

// decode reads a file. It returns nil for one that is damaged, or of another format.
func decode(file []byte, format uint64) *entry {
	end := len(file) - crc32.Size
	if end < 0 || checksum(0, file[:end]) != binary.LittleEndian.Uint32(file[end:]) {
		return nil
	}
	e, rest := new(entry), bytes.NewBuffer(file[:end])
	if binary.Read(rest, binary.LittleEndian, &e.header) != nil || e.Format != format {
		return nil
	}
	number := func() int {
		n, _ := binary.ReadUvarint(rest) // the checksum vouches for it
		return int(n)
	}
	e.outlines.Turns = slices.Clip(rest.Next(int(e.Now.Turns)))
	for range e.Now.Names {
		e.outlines.Names = append(e.outlines.Names, string(rest.Next(number())))
	}
	for range min(e.Now.Skipped, transcript.ListedSkips) {
		e.skipped = append(e.skipped, model.SkippedLine{Line: number(), Reason: string(rest.Next(number()))})
	}
	if e.Now.Observed > 0 && gob.NewDecoder(rest).Decode(&e.observed) != nil {
		return nil
	}
	return e
}

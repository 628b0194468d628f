package pack

import "encoding/binary"

// slot says where the value of a key lies, and when it was written.
type slot struct {
	key, sum              uint64
	offset, size, written int64
}

const slotSize = 40

func (s slot) isWithin(size int64) bool {
	return s.offset >= 0 && s.size >= 0 && s.size <= size-s.offset
}

func (s slot) appendTo(text []byte) []byte {
	for _, n := range []uint64{s.key, s.sum, uint64(s.offset), uint64(s.size), uint64(s.written)} {
		text = binary.LittleEndian.AppendUint64(text, n)
	}
	return text
}

func slotAt(text []byte) slot {
	at := func(i int) uint64 { return binary.LittleEndian.Uint64(text[8*i:]) }
	return slot{at(0), at(1), int64(at(2)), int64(at(3)), int64(at(4))}
}

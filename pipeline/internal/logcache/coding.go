package logcache

import "encoding/binary"

// writer and reader spell an index out by hand, since package gob takes longer to start on a small value than to read a log.
type writer struct {
	out []byte
	// numbers has the names that were written so far, counted from 1.
	numbers map[string]int64
}

func (w *writer) number(numbers ...int64) {
	for _, n := range numbers {
		w.out = binary.AppendVarint(w.out, n)
	}
}

func (w *writer) flags(flags ...bool) {
	for _, isSet := range flags {
		if isSet {
			w.number(1)
		} else {
			w.number(0)
		}
	}
}

func (w *writer) text(text string) {
	w.number(int64(len(text)))
	w.out = append(w.out, text...)
}

// name writes a text that may come again, and then takes a byte or two.
func (w *writer) name(name string) {
	w.number(w.numbers[name])
	if w.numbers[name] == 0 {
		w.text(name)
		w.numbers[name] = int64(len(w.numbers) + 1)
	}
}

func (w *writer) stamp(s stamp) { w.number(int64(s.Inode), s.Size, s.Modified, s.Changed) }

// reader trusts what it reads, for which a checksum has vouched.
type reader struct {
	rest  []byte
	names []string
}

func (r *reader) number() int64 {
	n, size := binary.Varint(r.rest)
	r.rest = r.rest[size:]
	return n
}

func (r *reader) flag() bool { return r.number() == 1 }

func (r *reader) bytes(n int64) []byte {
	taken := r.rest[:n:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) text() string { return string(r.bytes(r.number())) }

func (r *reader) name() string {
	if n := r.number(); n > 0 {
		return r.names[n-1]
	}
	r.names = append(r.names, r.text())
	return r.names[len(r.names)-1]
}

func (r *reader) stamp() stamp { return stamp{uint64(r.number()), r.number(), r.number(), r.number()} }

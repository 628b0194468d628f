package jsonline

import (
	"bytes"
	"iter"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// Value is a part of a parsed line. The zero Value is one that is missing, and reads as empty.
type Value struct {
	p  *Parser
	at int32
}

// Raw returns the value as it is written.
func (v Value) Raw() []byte {
	if v.p == nil {
		return nil
	}
	n := v.p.nodes[v.at]
	return v.p.text[n.start:n.end]
}

func (v Value) opens(c byte) bool { return v.p != nil && v.p.text[v.p.nodes[v.at].start] == c }

// Exists reports whether there is a value other than null.
func (v Value) Exists() bool { return v.p != nil && !v.opens('n') }

// IsTrue reports whether the value is true.
func (v Value) IsTrue() bool { return v.opens('t') }

// IsString reports whether the value is a string.
func (v Value) IsString() bool { return v.opens('"') }

// IsObject reports whether the value is an object.
func (v Value) IsObject() bool { return v.opens('{') }

// IsArray reports whether the value is an array.
func (v Value) IsArray() bool { return v.opens('[') }

// Get returns the first member of an object that has the key, which is not "".
func (v Value) Get(key string) Value {
	if v.p == nil || v.p.nodes[v.at].keys&bitOf(len(key), key[0]) == 0 {
		return Value{}
	}
	text, nodes := v.p.text, v.p.nodes
	for at, end := v.at+1, nodes[v.at].next; at < end; at = nodes[at+1].next {
		n := &nodes[at]
		if int(n.end-n.start) == len(key)+2 && text[n.start+1] == key[0] && string(text[n.start+1:n.end-1]) == key {
			return Value{v.p, at + 1}
		}
	}
	return Value{}
}

// Members yields the keys and values of an object.
func (v Value) Members() iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		if !v.IsObject() {
			return
		}
		for at := v.at + 1; at < v.p.nodes[v.at].next && yield(Value{v.p, at}, Value{v.p, at + 1}); {
			at = v.p.nodes[at+1].next
		}
	}
}

// Items yields the items of an array.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if !v.IsArray() {
			return
		}
		for at := v.at + 1; at < v.p.nodes[v.at].next && yield(Value{v.p, at}); {
			at = v.p.nodes[at].next
		}
	}
}

// Bytes returns the inside of a string, still escaped, or any other value but null as it is written. It copies nothing.
func (v Value) Bytes() []byte {
	switch raw := v.Raw(); {
	case len(raw) == 0 || raw[0] == 'n':
		return nil
	case raw[0] == '"':
		return raw[1 : len(raw)-1]
	default:
		return raw
	}
}

// Is reports whether the value is a string that reads s.
func (v Value) Is(s string) bool { return string(v.Bytes()) == s }

// Text returns a string decoded, or any other value but null as it is written.
func (v Value) Text() string {
	if v.IsString() {
		return Unescape(v.Bytes())
	}
	return string(v.Bytes())
}

// Unescape decodes JSON's escapes. One that is unknown or cut short stays as it is.
func Unescape(text []byte) string {
	i := bytes.IndexByte(text, '\\')
	if i < 0 {
		return string(text)
	}
	var b strings.Builder
	b.Grow(len(text))
	for ; i >= 0; i = bytes.IndexByte(text, '\\') {
		b.Write(text[:i])
		r, size := escape(text[i:])
		b.WriteRune(r)
		text = text[i+size:]
	}
	b.Write(text)
	return b.String()
}

// escape decodes the escape that text starts with.
func escape(text []byte) (r rune, size int) {
	if len(text) > 1 {
		if i := strings.IndexByte(`n"\t/rbf`, text[1]); i >= 0 {
			return rune("\n\"\\\t/\r\b\f"[i]), 2
		}
	}
	r, ok := CodeUnit(text)
	if !ok {
		return '\\', 1
	}
	if low, ok := CodeUnit(text[6:]); ok && utf16.DecodeRune(r, low) != unicode.ReplacementChar {
		return utf16.DecodeRune(r, low), 12
	}
	return r, 6
}

// CodeUnit decodes the \uXXXX that text starts with.
func CodeUnit(text []byte) (rune, bool) {
	if len(text) < 6 || text[0] != '\\' || text[1] != 'u' {
		return 0, false
	}
	n, err := strconv.ParseUint(string(text[2:6]), 16, 16)
	return rune(n), err == nil
}

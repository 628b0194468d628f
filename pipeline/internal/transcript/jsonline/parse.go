// Package jsonline checks the structure of a line of JSON in one pass, and decodes only the values that are asked for.
// Most of a log is text that nobody asks for, which it passes over without reading it byte by byte.
package jsonline

import (
	"bytes"
	"encoding/json"
)

// maxDepth keeps a line of brackets from exhausting the stack.
const maxDepth = 1000

// node is a value or a key. Nodes lie in the order of the text, so a container's members follow it.
type node struct {
	start, end int32
	next       int32 // the first node that is not inside this one
}

// Parser parses one line at a time. The zero Parser is ready to use.
type Parser struct {
	text  []byte
	nodes []node
}

// Parse returns the one value that text holds, which is good until the next call. Inside a string it accepts any byte.
func (p *Parser) Parse(text []byte) (Value, bool) {
	p.text, p.nodes = text, p.nodes[:0]
	end := p.value(p.skipSpace(0), 0)
	if end < 0 || p.skipSpace(end) != len(text) {
		return Value{}, false
	}
	return Value{p, 0}, true
}

// Split returns the objects that stand one after another in text, or nil if it holds anything else.
func (p *Parser) Split(text []byte) (objects [][]byte) {
	p.text = text
	for start := 0; start < len(text); {
		p.nodes = p.nodes[:0]
		end := p.value(start, 0)
		if text[start] != '{' || end < 0 {
			return nil
		}
		end = p.skipSpace(end)
		objects, start = append(objects, text[start:end]), end
	}
	return objects
}

func (p *Parser) skipSpace(i int) int {
	for i < len(p.text) && p.text[i] <= ' ' && (p.text[i] == ' ' || p.text[i] == '\t' || p.text[i] == '\r' || p.text[i] == '\n') {
		i++
	}
	return i
}

func (p *Parser) has(i int, c byte) bool { return i < len(p.text) && p.text[i] == c }

// value reads the value at i and returns its end, or -1. So do the functions below.
func (p *Parser) value(i, depth int) int {
	if i >= len(p.text) || depth > maxDepth {
		return -1
	}
	switch c := p.text[i]; c {
	case '"':
		return p.leaf(i, stringEnd(p.text, i))
	case '{', '[':
		at := len(p.nodes)
		p.nodes = append(p.nodes, node{})
		end := p.members(i+1, depth, c+2) // in ASCII each closing bracket is two after its opening one
		p.nodes[at] = node{int32(i), int32(end), int32(len(p.nodes))}
		return end
	}
	return p.leaf(i, literalEnd(p.text, i))
}

func (p *Parser) leaf(start, end int) int {
	p.nodes = append(p.nodes, node{int32(start), int32(end), int32(len(p.nodes) + 1)})
	return end
}

func (p *Parser) members(i, depth int, closer byte) int {
	i = p.skipSpace(i)
	if p.has(i, closer) {
		return i + 1
	}
	for {
		if closer == '}' {
			if !p.has(i, '"') {
				return -1
			}
			if i = p.leaf(i, stringEnd(p.text, i)); i < 0 {
				return -1
			}
			i = p.skipSpace(i)
			if !p.has(i, ':') {
				return -1
			}
			i = p.skipSpace(i + 1)
		}
		if i = p.value(i, depth+1); i < 0 {
			return -1
		}
		i = p.skipSpace(i)
		if p.has(i, closer) {
			return i + 1
		}
		if !p.has(i, ',') {
			return -1
		}
		i = p.skipSpace(i + 1)
	}
}

func stringEnd(text []byte, i int) int {
	for {
		n := bytes.IndexByte(text[i+1:], '"')
		if n < 0 {
			return -1
		}
		i += 1 + n
		slashes := 0
		for text[i-1-slashes] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			return i + 1
		}
	}
}

func literalEnd(text []byte, start int) int {
	end, digits := start, true
	for ; end < len(text) && text[end] > ' ' && text[end] != ',' && text[end] != '}' && text[end] != ']'; end++ {
		digits = digits && text[end]-'0' <= 9
	}
	switch literal := text[start:end]; string(literal) {
	case "":
		return -1
	case "true", "false", "null", "0", "NaN", "Infinity", "-Infinity": // Python writes the last three
	default:
		if (!digits || literal[0] == '0') && !json.Valid(literal) {
			return -1
		}
	}
	return end
}

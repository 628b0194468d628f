// Package jsonline checks the structure of a line of JSON in one pass, and decodes only the values that are asked for.
// Most of a log is text that nobody asks for, which it passes over without reading it byte by byte.
package jsonline

import (
	"encoding/json"
)

// maxDepth keeps a line of brackets from exhausting the stack.
const maxDepth = 1000

// node is a value or a key. Nodes lie in the order of the text, so a container's members follow it.
type node struct {
	start, end int32
	next       int32 // the first node that is not inside this one
	// keys has the bit of each key of an object, so that most keys that it lacks need no search.
	keys uint32
}

// bitOf tells keys apart by their length and their first byte.
func bitOf(length int, first byte) uint32 { return 1 << ((7*length + int(first)) & 31) }

// Parser parses one line at a time. The zero Parser is ready to use.
type Parser struct {
	text  []byte
	nodes []node
	// quotes has the places at which a string may open or close, and passed how many of them are behind the parser.
	quotes []int32
	passed int
}

func (p *Parser) start(text []byte) {
	p.text, p.nodes, p.quotes, p.passed = text, p.nodes[:0], appendQuotes(p.quotes[:0], text), 0
}

// Parse returns the one value that text holds, which is good until the next call. Inside a string it accepts any byte.
func (p *Parser) Parse(text []byte) (Value, bool) {
	p.start(text)
	if _, end := p.next(p.value(0, 0)); end != len(text) {
		return Value{}, false
	}
	return Value{p, 0}, true
}

// Split returns the objects that stand one after another in text, or nil if it holds anything else.
func (p *Parser) Split(text []byte) (objects [][]byte) {
	p.start(text)
	for start := 0; start < len(text); {
		p.nodes = p.nodes[:0]
		end := p.value(start, 0)
		if text[start] != '{' || end < 0 {
			return nil
		}
		_, end = p.next(end)
		objects, start = append(objects, text[start:end]), end
	}
	return objects
}

// at returns the byte at i, or 0 outside the text. So a -1 that is passed on fails the next test of a byte.
func (p *Parser) at(i int) byte {
	if uint(i) < uint(len(p.text)) {
		return p.text[i]
	}
	return 0
}

// next returns the first byte from i on that is not white space, and where it is.
func (p *Parser) next(i int) (byte, int) {
	for ; ; i++ {
		if c := p.at(i); c > ' ' || c != ' ' && c != '\t' && c != '\r' && c != '\n' {
			return c, i
		}
	}
}

// value reads the value at i and returns its end, or -1. So do the functions below.
func (p *Parser) value(i, depth int) int {
	switch c, i := p.next(i); c {
	case '"':
		return p.leaf(i, p.stringEnd())
	case '{', '[':
		return p.container(i, depth, c+2) // in ASCII each closing bracket is two after its opening one
	default:
		return p.leaf(i, literalEnd(p.text, i))
	}
}

func (p *Parser) leaf(start, end int) int {
	p.nodes = append(p.nodes, node{int32(start), int32(end), int32(len(p.nodes) + 1), 0})
	return end
}

func (p *Parser) container(start, depth int, closer byte) int {
	if depth > maxDepth {
		return -1
	}
	own, keys := len(p.nodes), uint32(0)
	p.nodes = append(p.nodes, node{})
	c, i := p.next(start + 1)
	for more := c != closer; more; {
		if closer == '}' {
			if c != '"' {
				return -1
			}
			end := p.leaf(i, p.stringEnd())
			keys |= bitOf(end-i-2, p.at(i+1))
			if c, i = p.next(end); c != ':' {
				return -1
			}
			c, i = p.next(i + 1)
		}
		if c == '"' { // as most values are, for which a call would count
			i = p.leaf(i, p.stringEnd())
		} else {
			i = p.value(i, depth+1)
		}
		c, i = p.next(i)
		if more = c == ','; more {
			c, i = p.next(i + 1)
		} else if c != closer {
			return -1
		}
	}
	p.nodes[own] = node{int32(start), int32(i + 1), int32(len(p.nodes)), keys}
	return i + 1
}

// stringEnd returns the end of the string that the next quote opens.
func (p *Parser) stringEnd() int {
	for p.passed += 2; p.passed <= len(p.quotes); p.passed++ {
		end := int(p.quotes[p.passed-1])
		before := end - 1
		for p.text[before] == '\\' {
			before--
		}
		if (end-before)%2 == 1 {
			return end + 1
		}
	}
	return -1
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

package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

// maxLine is the most bytes that a message may have.
const maxLine = 8 << 20

// transport answers each line that is no JSON-RPC message with an error. The SDK would end the connection at it.
func transport(in io.ReadCloser, out io.WriteCloser) mcp.Transport {
	messages, pass := io.Pipe()
	shared := &sharedOutput{WriteCloser: out, in: in}
	go func() { pass.CloseWithError(sortLines(in, pass, shared)) }()
	return &mcp.IOTransport{Reader: messages, Writer: shared}
}

// sharedOutput keeps our answers and the SDK's, each of which is one Write, from mixing.
type sharedOutput struct {
	io.WriteCloser

	in io.Closer
	mu sync.Mutex
}

func (o *sharedOutput) Write(line []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.WriteCloser.Write(line)
}

// Close also closes the input, which ends sortLines.
func (o *sharedOutput) Close() error { return errors.Join(o.in.Close(), o.WriteCloser.Close()) }

func sortLines(in io.Reader, messages, client io.Writer) error {
	lines := bufio.NewReader(in)
	for {
		line, err := nextLine(lines)
		if err != nil {
			return err
		}
		if len(line) == 0 {
			continue
		}
		if fault := faultOf(line); fault != nil {
			err = json.NewEncoder(client).Encode(map[string]any{"jsonrpc": "2.0", "id": idOf(line), "error": fault})
		} else {
			_, err = messages.Write(append(line, '\n'))
		}
		if err != nil {
			return err
		}
	}
}

// nextLine returns a line without the space round it. Of one that is over the limit, it keeps little more than that.
func nextLine(lines *bufio.Reader) (line []byte, err error) {
	for more := true; more && err == nil; {
		var piece []byte
		piece, more, err = lines.ReadLine()
		if len(line) <= maxLine {
			line = append(line, piece...)
		}
	}
	if len(line) == 0 {
		return nil, err
	}
	return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))), nil
}

func faultOf(line []byte) *jsonrpc.Error {
	if len(line) > maxLine {
		return &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: fmt.Sprintf("the line is over the limit of %d MiB", maxLine>>20)}
	}
	if err := json.Unmarshal(line, new(json.RawMessage)); err != nil {
		return &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "the line is not JSON: " + err.Error()}
	}
	if _, err := jsonrpc.DecodeMessage(line); err != nil {
		return &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "the line is not one JSON-RPC 2.0 message"}
	}
	return nil
}

// idOf returns the id of an invalid request, or nil if it has none that can be trusted.
func idOf(line []byte) any {
	if id := gjson.GetBytes(line, "id"); json.Valid(line) && (id.Type == gjson.String || id.Type == gjson.Number) {
		return json.RawMessage(id.Raw)
	}
	return nil
}

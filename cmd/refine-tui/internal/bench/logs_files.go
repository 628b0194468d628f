package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"time"
)

// madeLog is a generated log and what is in it.
type madeLog struct {
	path           string
	turns, blocked int
}

// logWriter makes up turns. One step in a hundred is blocked, and the word stands in other text too.
type logWriter struct {
	*rand.Rand
	out     io.Writer
	written int
	at      time.Time
}

// firstWords opens every request, so that a row can be recognised on a screen.
const firstWords = "please"

func (b *bench) makeLog(path string, size int, writeTurn func(w *logWriter, n int) (blocked bool)) madeLog {
	f, err := os.Create(path)
	b.check(err)
	out := bufio.NewWriterSize(f, 1<<20)
	w := &logWriter{Rand: rand.New(rand.NewPCG(1, 2)), out: out, at: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)}
	made := madeLog{path: path}
	for ; w.written < size; made.turns++ {
		w.at = w.at.Add(20 * time.Second)
		if writeTurn(w, made.turns) {
			made.blocked++
		}
	}
	b.check(errors.Join(out.Flush(), f.Sync(), f.Close())) // unsynced, its writing would slow what is measured
	return made
}

func (w *logWriter) linef(format string, args ...any) {
	n, _ := fmt.Fprintf(w.out, format+"\n", args...) // Flush reports an error
	w.written += n
}

func jsonString(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}

var vocabulary = strings.Fields(`the build test of schema deploy worker queue is and to config for branch check file with module from
	request cache index "main" value lookup review before after package server client update src/app.go 200 ok — passed`)

func (w *logWriter) prose(length int) string {
	var b strings.Builder
	for b.Len() < length {
		b.WriteString(vocabulary[w.IntN(len(vocabulary))])
		b.WriteByte("           \n"[w.IntN(12)])
	}
	if w.IntN(400) == 0 {
		b.WriteString(`"blocked" on review`)
	}
	return b.String()
}

// step returns a call's arguments as JSON, and its disposition.
func (w *logWriter) step() (args, disposition string) {
	args = fmt.Sprintf(`{"command":"go test ./pkg/part%d/... -count=%d"}`, w.IntN(500), 1+w.IntN(3))
	switch n := w.IntN(100); {
	case n < 1:
		return args, "blocked"
	case n < 6:
		return args, "failed"
	}
	return args, "ran"
}

func writeCapturedTurn(w *logWriter, n int) (blocked bool) {
	steps := make([]string, 1+w.IntN(5))
	for i := range steps {
		args, disposition := w.step()
		blocked = blocked || disposition == "blocked"
		steps[i] = fmt.Sprintf(`{"tool":"run_shell","args":%s,"disposition":%q,"result":%s}`, jsonString(args), disposition, jsonString(w.prose(260)))
	}
	w.linef(`{"ts":%q,"channel":"C%02d","user":"U%02d","thread_ts":"%d.000100","request":%s,"steps":[%s],"answer":%s,"calls":[]}`,
		w.at.Format("2006-01-02T15:04:05-07:00"), n/4%12, w.IntN(30), 1790000000+n/4,
		jsonString(firstWords+" "+w.prose(100)), strings.Join(steps, ","), jsonString(w.prose(290)))
	return blocked
}

package git

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// linger is how long git waits for a further question. Starting it for each file would take most of a check's time.
const linger = 200 * time.Millisecond

// objects reads blobs one at a time, from a git that ends by itself when none is asked for.
type objects struct {
	repo Repo

	mu      sync.Mutex
	read    map[string]Blob
	asked   *os.File
	answers *bufio.Reader
	idle    *time.Timer
}

// Objects returns a way to read blobs by id, which is safe for concurrent use and reads each only once.
func (r Repo) Objects() func(id string) Blob {
	return (&objects{repo: r, read: map[string]Blob{}}).blob
}

func (o *objects) blob(id string) Blob {
	o.mu.Lock()
	defer o.mu.Unlock()
	blob, known := o.read[id]
	if known {
		return blob
	}
	wasRunning := o.asked != nil
	if blob = o.ask(id); blob.Err != nil && wasRunning && o.asked == nil { // it may just have run out of time
		blob = o.ask(id)
	}
	o.read[id] = blob
	return blob
}

func (o *objects) ask(id string) Blob {
	if o.asked == nil {
		if err := o.start(); err != nil {
			return Blob{Err: err}
		}
	}
	o.idle.Reset(linger)
	fmt.Fprintln(o.asked, id) // if git has gone, the answer says so
	blob := nextBlob(o.answers, store.MaxFile)
	if blob.Err != nil {
		o.stop()
	}
	return blob
}

func (o *objects) start() error {
	questions, asked, err := os.Pipe()
	if err != nil {
		return err
	}
	from, to := io.Pipe()
	go func() {
		defer questions.Close()
		to.CloseWithError(o.repo.stream(context.Background(), to, questions, "cat-file", "--batch"))
	}()
	o.asked, o.answers = asked, bufio.NewReaderSize(from, 64<<10)
	o.idle = time.AfterFunc(linger, func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		o.stop()
	})
	return nil
}

func (o *objects) stop() {
	if o.asked != nil {
		o.idle.Stop()
		o.asked.Close()
		o.asked = nil
	}
}

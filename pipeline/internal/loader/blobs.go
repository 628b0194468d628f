package loader

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
)

// blob is the content of a file, or why it could not be read.
type blob struct {
	text string
	err  error
}

// read returns some objects by id, from one process.
func (r *repository) read(ids []string) map[string]blob {
	blobs := make(map[string]blob, len(ids))
	if len(ids) == 0 {
		return blobs
	}
	cmd := r.command("cat-file", "--batch", "--buffer")
	cmd.Stdin = strings.NewReader(strings.Join(ids, "\n") + "\n")
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		for _, id := range ids {
			blobs[id] = blob{err: err}
		}
		return blobs
	}
	answers := bufio.NewReaderSize(pipe, 64<<10)
	for _, id := range ids {
		blobs[id] = nextBlob(answers)
	}
	_, _ = pipe.Close(), cmd.Wait() // a failure shows in the blobs that it cost
	return blobs
}

func nextBlob(answers *bufio.Reader) blob {
	var id, kind string
	var size int
	header, _ := answers.ReadString('\n')
	if _, err := fmt.Sscan(header, &id, &kind, &size); err != nil {
		return blob{err: errors.New("the clone lacks its content")}
	}
	if size > maxSkill {
		_, _ = answers.Discard(size + 1) // the next header tells if this failed
		return blob{err: fmt.Errorf("over the limit of %d MiB", maxSkill>>20)}
	}
	text := make([]byte, size+1)
	_, err := io.ReadFull(answers, text)
	return blob{string(text[:size]), err}
}

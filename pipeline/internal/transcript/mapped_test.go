package transcript

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/query"
)

func TestMappedBlocksLoseNoLine(t *testing.T) {
	var text strings.Builder
	var got, want []int
	for line := 1; text.Len() < 2*mapSize+blockSize; line++ {
		text.WriteString(`{"ts":null,"request":"needle ` + strings.Repeat("x", 9000+line) + "\"}\n")
		want = append(want, line)
	}
	report := Scan([]string{save(t, text.String())}, query.Phrase("needle"), host.Outline, func(t model.Turn) bool {
		got = append(got, t.Line)
		return true
	})
	if !slices.Equal(got, want) || report.Skipped != 0 {
		t.Errorf("read %d of %d lines, with %+v", len(got), len(want), report)
	}
}

func TestTruncationUnderAMappingIsAnError(t *testing.T) {
	path := save(t, strings.Repeat(strings.Repeat(" ", 1023)+"\n", mapSize/1024))
	f := must(os.Open(path))
	defer f.Close()
	var b block
	(&splitter{file: f, size: blockSize}).fill(&b)
	if err := os.Truncate(path, 0); err != nil {
		t.Fatal(err)
	}
	if b.parse(nil); !errors.Is(b.err, errShrank) {
		t.Errorf("the error is %v", b.err)
	}
}

package transcript

import (
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/query"
)

func TestBlocksParsedAheadLoseNoLine(t *testing.T) {
	var text strings.Builder
	var got, want []int
	for line := 1; text.Len() < 20*blockSize; line++ {
		text.WriteString(`{"ts":null,"request":"needle ` + strings.Repeat("x", 9000+line) + "\"}\n")
		want = append(want, line)
	}
	report := Scan([]string{save(t, text.String())}, query.Phrase("needle"), logline.Outline, func(t model.Turn) bool {
		got = append(got, t.Line)
		return true
	})
	if !slices.Equal(got, want) || report.Skipped != 0 {
		t.Errorf("read %d of %d lines, with %+v", len(got), len(want), report)
	}
}

func TestReadingAheadStopsWhenAsked(t *testing.T) {
	const record = `{"ts":null,"request":"a"}` + "\n"
	text := strings.NewReader(strings.Repeat(record, 20*blockSize/len(record)))
	reader, count := lineReader{size: text.Size()}, 0
	err := reader.each(text, func(*line) bool {
		count++
		return false
	})
	if err != nil || count != 1 || text.Len() == 0 {
		t.Errorf("%d lines came, %d bytes are unread, and the error is %v", count, text.Len(), err)
	}
}

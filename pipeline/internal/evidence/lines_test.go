package evidence

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/refine-tui/refine-tui/model"
)

func TestACompressedSourceIsCitedByItsText(t *testing.T) {
	t.Parallel()
	packer, err := zstd.NewWriter(nil)
	if err != nil {
		t.Fatal(err)
	}
	path, packed := filepath.Join(t.TempDir(), "log.zst"), packer.EncodeAll([]byte("one\ntwo\nthree\n"), nil)
	if err := os.WriteFile(path, packed, 0o600); err != nil {
		t.Fatal(err)
	}
	source := model.Source{Label: "log", Path: path, Bytes: new(int64(len(packed))), SHA256: model.HashOf(string(packed))}
	c := model.Citation{Source: "log", Locator: "line 3"}
	check := CheckAll(model.Manifest{Present: []model.Source{source}}, []model.Citation{c}, &Kept{})[c]
	if len(check.Excerpt.Lines) != 1 || check.Excerpt.Lines[0].Text != "three" {
		t.Errorf("got %+v", check)
	}
}

func TestLinesAreMaskedAmongTheirNeighbours(t *testing.T) {
	t.Parallel()
	const body = "k9Zq2LmX7vB4nT8cR1yW5dF3hJ6sA0gPeU2i" + "k9Zq2LmX7vB4nT8cR1yW5dF3hJ6s"
	text := strings.Repeat("plain\n", 9000) + "-----BEGIN RSA PRIVATE" + " KEY-----\n" + strings.Repeat(body+"\n", 50)
	path := filepath.Join(t.TempDir(), "notes.txt")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	manifest := model.Manifest{Present: []model.Source{{Label: "notes", Path: path}}}
	c := model.Citation{Source: "notes", Locator: "lines 9000, 9030-9031"}
	const masked = "[REDACTED:private-key]"
	want := []model.SourceLine{{Number: 9000, Text: "plain"}, {Number: 9030, Text: masked}, {Number: 9031, Text: masked}}

	var kept Kept
	if got := CheckAll(manifest, []model.Citation{c}, &kept)[c]; !slices.Equal(got.Excerpt.Lines, want) {
		t.Errorf("cited: %+v", got)
	}
	if page, _, err := Page(path, 9030); err != nil || page[0] != want[1] {
		t.Errorf("paged: %+v, %v", page, err)
	}
	for key, q := range kept.Quotes { // as the first release kept them
		q.Masking, q.Lines[1].Text = 0, body
		kept.Quotes[key] = q
	}
	if got := CheckAll(manifest, []model.Citation{c}, &kept)[c]; !slices.Equal(got.Excerpt.Lines, want) || got.Warning.Rule != "" {
		t.Errorf("kept: %+v", got)
	}
}

package store_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

type record struct{ Version, N int }

func TestRead(t *testing.T) {
	dir := t.TempDir()
	storetest.Write(t, filepath.Join(dir, "empty"), "")
	storetest.Write(t, filepath.Join(dir, "fits"), "1234")
	storetest.Write(t, filepath.Join(dir, "large"), "12345")
	storetest.Must(t, syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600))
	for name, want := range map[string]model.Content{"missing": {}, "empty": model.Present(""), "fits": model.Present("1234")} {
		if got, err := store.Read(filepath.Join(dir, name), 4); got != want || err != nil {
			t.Errorf("%s reads as %+v (%v)", name, got, err)
		}
	}
	for name, says := range map[string]string{"large": "over the limit of 4 B", "pipe": "not a regular file", ".": "not a regular file"} {
		_, err := store.Read(filepath.Join(dir, name), 4)
		storetest.WantError(t, err, says)
	}
}

func TestJSONCutAnywhereEndsEarly(t *testing.T) {
	const text = `{"a": "x\n\u00e9é", "b": [true, null, -1.5e3]}`
	for end := range len(text) {
		if err := store.ParseJSON(text[:end], new(any)); !errors.Is(err, store.ErrCutShort) {
			t.Errorf("%s gives %v", text[:end], err)
		}
	}
}

func TestParseJSON(t *testing.T) {
	for _, text := range []string{"\ufeff{\"N\":1}\r\n", "\xff\xfe{\x00\"\x00N\x00\"\x00:\x001\x00}\x00"} {
		var r record
		if err := store.ParseJSON(text, &r); r.N != 1 || err != nil {
			t.Errorf("%q reads as %+v (%v)", text, r, err)
		}
	}
	for text, says := range map[string]string{
		"{\n\"N\": 1,\n}": "line 3 is not valid JSON",
		"{} {":            "line 1 is not valid JSON",
		"{}\n\n}":         "line 3 is not valid JSON: more text follows",
		`{"N": "one"}`:    "N must not be a JSON string",
		"[]":              "it holds a JSON array",
	} {
		storetest.WantError(t, store.ParseJSON(text, new(record)), says)
	}
}

func TestLoadRefusesWhatItCannotUnderstand(t *testing.T) {
	path := filepath.Join(t.TempDir(), "record")
	for text, says := range map[string]string{`{"version": 2, "n": "new"}`: "upgrade refine-tui", `{"version": 1, "n": "x"}`: "is damaged"} {
		storetest.Write(t, path, text)
		_, err := store.Load(path, new(record))
		storetest.WantError(t, err, path, says)
		_, err = store.LoadLines[record](path)
		storetest.WantError(t, err, path, says)
	}
}

func TestAppendAfterATornLineAndInParallel(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	storetest.Write(t, path, "{\"N\":0}\n{\"N\":9")
	var writers sync.WaitGroup
	for n := 1; n < 5; n++ {
		writers.Go(func() {
			if err := store.Append(path, record{N: n}); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	got, err := store.LoadLines[record](path)
	slices.SortFunc(got, func(a, b record) int { return a.N - b.N })
	if want := []record{{N: 0}, {N: 1}, {N: 2}, {N: 3}, {N: 4}}; !slices.Equal(got, want) {
		t.Errorf("read %v (%v), want %v", got, err, want)
	}
}

func TestAFailedWriteLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	storetest.Write(t, filepath.Join(dir, "folder/a"), "a")
	before := storetest.Scan(t, dir)
	storetest.WantError(t, store.WriteFile(filepath.Join(dir, "folder"), "text", store.Private()), "folder")
	storetest.WantTree(t, dir, before)
}

// linkedRoot returns a root with links that stay in it, lead out of it, and lead nowhere.
func linkedRoot(t *testing.T) string {
	t.Helper()
	root, err := store.Resolve(filepath.Join(t.TempDir(), "root"))
	storetest.Must(t, err)
	storetest.Write(t, filepath.Join(root, "real/a"), "a")
	for name, to := range map[string]string{"in": "real", "out": "..", "nowhere": "missing", "loop": "loop"} {
		storetest.Must(t, os.Symlink(to, filepath.Join(root, name)))
	}
	return root
}

func TestWithin(t *testing.T) {
	root := linkedRoot(t)
	for name, want := range map[string]string{"./real/a": "real/a", "in/a": "real/a", "in/new/b": "real/new/b", "out/root/in/a": "real/a"} {
		if got, err := store.Within(root, name); got != want {
			t.Errorf("%s resolves to %q (%v), want %s", name, got, err, want)
		}
	}
	for name, says := range map[string]string{
		"": "not a path inside", "/a": "not a path inside", "../a": "not a path inside",
		"out/a": "out of the project", "nowhere": "leads nowhere", "nowhere/a": "leads nowhere", "loop/a": "too many links",
	} {
		_, err := store.Within(root, name)
		storetest.WantError(t, err, says)
	}
}

func TestADiskKeepsToItsFolder(t *testing.T) {
	root := linkedRoot(t)
	before := storetest.Scan(t, filepath.Dir(root))
	disk, err := store.OpenDisk(root)
	storetest.Must(t, err)
	defer disk.Close()
	for _, name := range []string{"../b", "out/b", "real/a", "nowhere"} {
		storetest.WantError(t, disk.Create(name, "text", store.Attrs{}), name)
	}
	storetest.WantTree(t, filepath.Dir(root), before)
}

func appended(t *testing.T, path string, numbers ...int) string {
	t.Helper()
	for _, n := range numbers {
		storetest.Must(t, store.Append(path, record{1, n}))
	}
	content, err := store.Read(path, store.NoLimit)
	storetest.Must(t, err)
	return content.Text
}

func TestNoChangedByteLosesOrAltersALineInSilence(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal")
	text, want := appended(t, path, 11, 22), []record{{1, 11}, {1, 22}}
	for at := range len(text) {
		for _, b := range []string{"\x00", "\n", " ", `"`, "7", "x", "}"} {
			changed := text[:at] + b + text[at+1:]
			storetest.Write(t, path, changed)
			got, err := store.LoadLines[record](path)
			if damage, _ := store.SplitDamage(err); damage.Line == 0 && !slices.Equal(got, want) {
				t.Errorf("%q reads as %v (%v)", changed, got, err)
			}
		}
	}
}

func TestATornLineIsNoDamageWhereverItWasCut(t *testing.T) {
	const released = `{"Version":1,"N":11}` + "\n"
	path := filepath.Join(t.TempDir(), "journal")
	line := appended(t, path, 11)
	var texts []string
	for cut := 1; cut < len(line)-1; cut++ {
		texts = append(texts, line+line[:cut])
	}
	for cut := 1; cut < len(released)-1; cut++ {
		texts = append(texts, released[:cut]+"\n"+released, released+released[:cut]+"\n"+released[:cut])
	}
	for _, text := range texts {
		storetest.Write(t, path, text)
		_, before := store.LoadLines[record](path)
		appended(t, path, 22)
		if got, err := store.LoadLines[record](path); before != nil || err != nil || !slices.Equal(got, []record{{1, 11}, {1, 22}}) {
			t.Errorf("%q and a further line read as %v (%v, then %v)", text, got, before, err)
		}
	}
}

func TestDamageOutlastsALaterLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal")
	for _, text := range []string{"", "\x00\x00\x00", "null\n", `{"Version":1,"M":1}` + "\n", `{"N":1,"S":"ax}` + "\n{\"N\":2}\n"} {
		storetest.Write(t, path, text)
		appended(t, path, 22)
		got, err := store.LoadLines[record](path)
		if storetest.WantError(t, err, path, "damaged at line 1"); got[len(got)-1].N != 22 {
			t.Errorf("after %q, the records are %v", text, got)
		}
	}
}

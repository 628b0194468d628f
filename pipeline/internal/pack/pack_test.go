package pack

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

func put(path, key string, value []byte) {
	p := Open(path)
	defer p.Close()
	p.Put(key, value)
}

func get(path, key string) []byte {
	p := Open(path)
	defer p.Close()
	return p.Get(key)
}

func sizeOf(t *testing.T, path string) int64 {
	t.Helper()
	info, err := os.Stat(path + valuesSuffix)
	if err != nil {
		t.Fatal(err)
	}
	return info.Size()
}

func TestWritersSideBySideLoseNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "pack")
	var all sync.WaitGroup
	for writer := range 4 {
		all.Go(func() {
			for i := range 20 {
				put(path, fmt.Sprint(writer, i), fmt.Append(nil, "value ", writer, i))
			}
		})
	}
	all.Wait()
	for writer := range 4 {
		for i := range 20 {
			if got, want := get(path, fmt.Sprint(writer, i)), fmt.Sprint("value ", writer, i); string(got) != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
}

func TestADamagedPackGivesNoWrongValueAndMendsItself(t *testing.T) {
	random, path := rand.New(rand.NewPCG(1, 1)), filepath.Join(t.TempDir(), "pack")
	for range 200 {
		for _, key := range []string{"a", "b", "c"} {
			if got := get(path, key); got != nil && string(got) != key+key {
				t.Fatalf("%s is %q", key, got)
			}
			if put(path, key, []byte(key+key)); get(path, key) == nil {
				t.Fatalf("%s was not stored again", key)
			}
		}
		file := path + []string{keysSuffix, valuesSuffix}[random.IntN(2)]
		text, _ := os.ReadFile(file)
		if i := random.IntN(len(text)); random.IntN(2) == 0 {
			text = text[:i]
		} else {
			text[i] ^= 1 << random.IntN(8)
		}
		if err := os.WriteFile(file, text, 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestReplacedValuesDoNotPileUp(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pack")
	put(path, "kept", []byte("early"))
	for i := range byte(30) {
		put(path, "growing", bytes.Repeat([]byte{i}, batch))
	}
	if size := sizeOf(t, path); size > 5*batch {
		t.Errorf("the pack takes %d bytes for a value of %d", size, batch)
	}
	if kept, last := get(path, "kept"), get(path, "growing"); string(kept) != "early" || last[0] != 29 {
		t.Errorf("the values are %q and version %d", kept, last[0])
	}
}

func TestAnOldValueLeavesTheDisk(t *testing.T) {
	path, old := filepath.Join(t.TempDir(), "pack"), []byte("of a log that is gone")
	p := Open(path)
	p.add(slot{key: 1, written: time.Now().Add(-lifetime - 2*grace).Unix()}, old)
	p.Close()
	put(path, "new", []byte("new"))
	if size := sizeOf(t, path); size != int64(len("new")) {
		t.Errorf("the pack takes %d bytes", size)
	}
}

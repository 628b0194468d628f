package apply_test

import (
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/pkg/xattr"

	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

// sharedList is user::rw, user:UID:rw, group::r, mask::rw, other::- in the kernel's format.
func sharedList(t *testing.T) []byte {
	t.Helper()
	type entry struct {
		Tag, Permissions uint16
		ID               uint32
	}
	const noID = 1<<32 - 1
	entries := []entry{{0x01, 6, noID}, {0x02, 6, uint32(os.Getuid())}, {0x04, 4, noID}, {0x10, 6, noID}, {0x20, 0, noID}}
	list, err := binary.Append([]byte{2, 0, 0, 0}, binary.LittleEndian, entries)
	storetest.Must(t, err)
	return list
}

func setAttribute(t *testing.T, path, name string, value []byte) {
	t.Helper()
	err := xattr.Set(path, name, value)
	if errors.Is(err, errors.ErrUnsupported) {
		t.Skipf("the file system of %s has no %s", path, name)
	}
	storetest.Must(t, err)
}

func TestAccessListsAndAttributesAreKept(t *testing.T) {
	for name, set := range map[string]func(t *testing.T, path string){
		"its own": func(t *testing.T, path string) {
			t.Helper()
			setAttribute(t, path, "system.posix_acl_access", sharedList(t))
			setAttribute(t, path, "user.tag", []byte("red\x00\xff"))
			setAttribute(t, path, "user.empty", nil)
		},
		"none, in a folder that hands one down": func(t *testing.T, path string) {
			t.Helper()
			setAttribute(t, filepath.Dir(path), "system.posix_acl_default", sharedList(t))
		},
	} {
		for _, kind := range []string{"change", "delete"} {
			t.Run(name+"/"+kind, func(t *testing.T) {
				change := targetChanges()[kind]
				destination := newFixture(t, t.TempDir(), change)
				path := filepath.Join(destination.Root, target)
				set(t, path)
				want, err := store.AttrsOf(path)
				if err != nil || name == "its own" && string(want.Extended["user.tag"]) != "red\x00\xff" {
					t.Fatalf("the file has %+v (%v)", want, err)
				}
				whole := rollingBack(apply.WholeRun)
				for i, w := range []write{applying(change), whole, restoring(), whole} {
					storetest.Must(t, w.on(destination))
					if deleted := kind == "delete" && i%2 == 0; deleted {
						continue
					}
					if got, err := store.AttrsOf(path); err != nil || !reflect.DeepEqual(got, want) {
						t.Errorf("after write %d the file has %+v (%v), want %+v", i, got, err, want)
					}
				}
			})
		}
	}
}

func TestAnAttributeThatCannotBeKeptStopsAWrite(t *testing.T) {
	dir := t.TempDir()
	attrs := store.Attrs{Mode: 0o644, Extended: map[string][]byte{"unknown.kind": {1}}}
	storetest.WantError(t, store.WriteFile(filepath.Join(dir, "a.md"), "text", attrs), "unknown.kind cannot be kept")
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

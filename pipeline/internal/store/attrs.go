package store

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"syscall"

	"github.com/pkg/xattr"
)

// accessList is the extended attribute in which Linux keeps a file's access control list.
const accessList = "system.posix_acl_access"

// Attrs are what a file has besides its bytes. The zero Attrs leave all to the process and the folder.
type Attrs struct {
	Mode  fs.FileMode `json:"mode,omitempty"`
	Owner *Owner      `json:"owner,omitempty"`
	// Extended holds the extended attributes by name. It is empty, not nil, for a file that is known to have none.
	Extended map[string][]byte `json:"extended,omitzero"`
}

// Owner is a file's user and group.
type Owner struct {
	UID int `json:"uid"`
	GID int `json:"gid"`
}

// Private is for files that only the user may read.
func Private() Attrs { return Attrs{Mode: 0o600} }

// AttrsOf returns what a file that replaces the one at path must keep.
func AttrsOf(path string) (Attrs, error) {
	f, info, err := Open(path)
	if err != nil {
		return Attrs{}, err
	}
	defer f.Close()
	attrs := Attrs{Mode: info.Mode()}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		attrs.Owner = &Owner{int(stat.Uid), int(stat.Gid)}
	}
	attrs.Extended, err = extendedOf(f)
	return attrs, err
}

func extendedOf(f *os.File) (map[string][]byte, error) {
	names, err := xattr.FList(f)
	if err != nil && !errors.Is(err, errors.ErrUnsupported) {
		return nil, fmt.Errorf("its extended attributes cannot be listed: %w", errors.Unwrap(err))
	}
	extended := map[string][]byte{}
	for _, name := range names {
		if name == "security.ima" || name == "security.evm" {
			continue // the kernel's checksums of the old file
		}
		if extended[name], err = xattr.FGet(f, name); err != nil {
			return nil, fmt.Errorf("its extended attribute %s cannot be read: %w", name, errors.Unwrap(err))
		}
	}
	return extended, nil
}

// give sets the attributes of a new file. The mode comes last, since the others can change it.
func (a Attrs) give(f *os.File) error {
	if a.Owner != nil && f.Chown(a.Owner.UID, a.Owner.GID) != nil {
		_ = f.Chown(-1, a.Owner.GID) // only root may give a file away; it stays ours, as in any editor
	}
	if a.Extended != nil {
		if err := a.giveExtended(f); err != nil {
			return err
		}
	}
	if a.Mode == 0 {
		return nil
	}
	return f.Chmod(a.Mode)
}

func (a Attrs) giveExtended(f *os.File) error {
	inherited, err := extendedOf(f)
	if err != nil {
		return err
	}
	if inherited[accessList] != nil && a.Extended[accessList] == nil {
		if err := xattr.FRemove(f, accessList); err != nil {
			return fmt.Errorf("it would get its folder's access control list: %w", errors.Unwrap(err))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(a.Extended)) {
		if value, has := inherited[name]; has && bytes.Equal(value, a.Extended[name]) {
			continue // such as a security label, which we may not be allowed to set
		}
		if err := xattr.FSet(f, name, a.Extended[name]); err != nil {
			return fmt.Errorf("its extended attribute %s cannot be kept: %w", name, errors.Unwrap(err))
		}
	}
	return nil
}

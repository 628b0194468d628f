package store

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Disk is every way in which we change files below one folder. Tests wrap it to make each step fail.
type Disk interface {
	// Create writes a file that must not exist yet.
	Create(name, text string, attrs Attrs) error
	// Sync makes a file, or a folder's list of names, durable.
	Sync(name string) error
	Rename(from, to string) error
	// RenameNew is Rename to a name that must not exist, and Exchange swaps two files in one step.
	// Some file systems answer both with errors.ErrUnsupported.
	RenameNew(from, to string) error
	Exchange(a, b string) error
	Remove(name string) error
	Mkdir(name string, mode fs.FileMode) error
	Close() error
}

// OpenDisk returns the real Disk below dir. No name, and no link, can lead it out of that folder.
func OpenDisk(dir string) (Disk, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	return rootDisk{root}, nil
}

type rootDisk struct{ *os.Root }

func (d rootDisk) Create(name, text string, attrs Attrs) error {
	mode := fs.FileMode(0o666)
	if attrs.Mode != 0 {
		mode = 0o600 // until it has the permissions that it is to keep
	}
	f, err := d.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if _, err = f.WriteString(text); err == nil {
		err = attrs.give(f)
	}
	return errors.Join(err, f.Close())
}

func (d rootDisk) Sync(name string) error { return syncAndClose(d.Open(name)) }

// Replace puts text at name durably. A reader finds the old file or the new one, whole.
func Replace(d Disk, name, text string, attrs Attrs) error {
	return putWhole(d, name, text, attrs, d.Rename)
}

// putWhole writes a temporary file beside name, and has move give it that name.
func putWhole(d Disk, name, text string, attrs Attrs, move func(from, to string) error) error {
	temp := filepath.Join(filepath.Dir(name), "."+rand.Text()+".tmp")
	err := d.Create(temp, text, attrs)
	if err == nil {
		err = d.Sync(temp)
	}
	if err == nil {
		err = move(temp, name)
	}
	if err != nil {
		_ = d.Remove(temp) // it may never have been made
		return err
	}
	return d.Sync(filepath.Dir(name))
}

// WriteFile is Replace for a path whose folder exists.
func WriteFile(path, text string, attrs Attrs) error {
	d, err := OpenDisk(filepath.Dir(path))
	if err != nil {
		return err
	}
	return errors.Join(Replace(d, filepath.Base(path), text, attrs), d.Close())
}

// MakeDir makes a folder that is private to the user, and any above it that are missing, durably.
func MakeDir(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	parent := filepath.Dir(dir)
	if err := MakeDir(parent); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return SyncDir(parent)
}

// SyncDir makes a folder's list of names durable.
func SyncDir(dir string) error { return syncAndClose(os.Open(dir)) }

func syncAndClose(f *os.File, err error) error {
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}

package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Resolve returns the absolute path with every link followed. The end of the path need not exist yet.
func Resolve(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return resolved, err
	}
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return "", &fs.PathError{Op: "resolve", Path: path, Err: errors.New("a link in it leads nowhere")}
	}
	parent, err := Resolve(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), err
}

// Within resolves name, a path relative to the resolved folder root, and returns it relative to root again.
func Within(root, name string) (string, error) {
	if !filepath.IsLocal(name) {
		return "", errors.New("it is not a path inside the project")
	}
	resolved, err := Resolve(filepath.Join(root, name))
	if err != nil {
		return "", Cause(err)
	}
	rel, err := filepath.Rel(root, resolved)
	if err != nil || !filepath.IsLocal(rel) {
		return "", errors.New("a link leads it out of the project")
	}
	return rel, nil
}

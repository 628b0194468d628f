package definition

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Files is what lies around a definition, with links followed. A name is a path from the root, from ~ or from /.
type Files interface {
	Read(name string) (model.Content, error)
	// Exists reports whether a file or a folder is known to be there.
	Exists(name string) bool
	// Outside reports whether name leads out of the project.
	Outside(name string) bool
}

// Disk is the Files of the resolved folder Root.
type Disk struct {
	Root string
	// Personal returns where a name that starts with ~/ is, or "".
	Personal func(name string) string
}

// Path returns the whole path of name, or "" if it is nowhere.
func (d Disk) Path(name string) string {
	switch {
	case IsPersonal(name):
		return d.Personal(name)
	case filepath.IsAbs(name):
		return filepath.Clean(name)
	}
	return filepath.Join(d.Root, name)
}

// Read implements Files.
func (d Disk) Read(name string) (model.Content, error) {
	return store.Read(d.Path(name), store.MaxFile)
}

// Exists implements Files.
func (d Disk) Exists(name string) bool {
	_, err := os.Stat(d.Path(name))
	return err == nil || os.IsPermission(err)
}

// Outside implements Files.
func (d Disk) Outside(name string) bool {
	return !strings.HasPrefix(store.Destination(d.Path(name))+"/", d.Root+"/")
}

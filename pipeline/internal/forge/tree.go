package forge

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/git"
)

// holds reports whether a tree has exactly that content at name.
func holds(t git.Tree, name string, content model.Content) bool {
	e, exists := t[name]
	return exists == content.Exists && (!exists || e.Holds(content.Text))
}

// obstacle describes what a file at name would destroy, though no review showed it, or returns "".
func obstacle(t git.Tree, name string) string {
	for other, e := range t {
		switch {
		case other == name && !e.IsFile():
			return "it is a link or a submodule"
		case strings.HasPrefix(name, other+"/"):
			return other + " is a file, a link or a submodule, not a folder"
		case strings.HasPrefix(other, name+"/"):
			return "it is a folder"
		}
	}
	return ""
}

// isCatalogFile reports whether name is a Markdown file inside a work tree.
func isCatalogFile(name string) bool {
	name = strings.ToLower(name)
	return fs.ValidPath(name) && path.Ext(name) == ".md" && !strings.Contains("/"+name, "/.git/") && !strings.Contains(name, "\x00")
}

// catalogFiles returns what a checkout holds of a commit.
func catalogFiles(ctx context.Context, repo repository, commit string) (git.Tree, error) {
	files, err := repo.Tree(ctx, commit)
	maps.DeleteFunc(files, func(name string, e git.Entry) bool { return !e.IsFile() || !isCatalogFile(name) })
	return files, err
}

// save writes a file of a checkout. Its name has passed isCatalogFile.
func save(dir, name, text string) error {
	name = filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	return os.WriteFile(name, []byte(text), 0o666)
}

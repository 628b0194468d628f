package demo

import (
	"context"
	_ "embed"
	"errors"
	"os"
	"path/filepath"

	"github.com/refine-tui/refine-tui/pipeline/internal/git"
	"github.com/refine-tui/refine-tui/pipeline/internal/program"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// ConfigFile is where WriteHome puts the settings.
const ConfigFile = "config.toml"

//go:embed home.txtar
var homeFiles string

// WriteHome puts the settings and the catalog in dir. Where there is git, the catalog is a repository that drafts
// are promoted to. Otherwise it is a plain folder, and they are applied in the shop.
func WriteHome(dir string) error {
	if err := extract(dir, homeFiles); err != nil {
		return err
	}
	catalog := git.At(filepath.Join(dir, "catalog"), os.Getenv)
	err := catalog.Create(context.Background(), "Demo shop", "shop@example.com", "Add the first skills")
	if errors.Is(err, program.ErrMissing) {
		return nil // the demo needs only Go and make
	} else if err != nil {
		return err
	}
	config := filepath.Join(dir, ConfigFile)
	settings, err := store.Read(config, store.MaxFile)
	if err != nil {
		return err
	}
	return store.WriteFile(config, settings.Text+"\n[catalog]\ndir = \"~/catalog\"\n", store.Attrs{})
}

package settings

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// AllowOwnEdits sets own_edits in the settings, which must not have it yet. Every other byte of the file stays.
func AllowOwnEdits(named string, env Env) error {
	if s, err := Load(named, env); err != nil {
		return err
	} else if s.OwnEdits != nil {
		return errors.New("own_edits has been set meanwhile, and stays as it is")
	}
	name := File(named, env)
	if name == "" {
		return errors.New("there is no settings file; set HOME, or pass --config")
	}
	if err := prepend(name, "own_edits = true"); err != nil {
		return fmt.Errorf("cannot write %s: %w; put own_edits = true on its first line yourself", name, store.Cause(err))
	}
	return nil
}

// prepend puts an ASCII line first in a file, the one place that is sure to be outside every table.
func prepend(name, line string) error {
	path, err := store.Resolve(name) // a link into a person's dotfiles stays a link
	if err != nil {
		return err
	}
	content, err := store.Read(path, store.MaxFile)
	if err != nil {
		return err
	}
	attrs := store.Private()
	if content.Exists {
		if attrs, err = store.AttrsOf(path); err != nil {
			return err
		}
	}
	if attrs.Mode&0o222 == 0 {
		return errors.New("it is read-only")
	}
	if err := store.MakeDir(filepath.Dir(path)); err != nil {
		return err
	}
	return store.WriteFile(path, withFirstLine(content.Text, line), attrs)
}

// withFirstLine keeps to the text's line ends and encoding.
func withFirstLine(text, line string) string {
	if strings.Contains(store.Decode(text), "\r\n") {
		line += "\r"
	}
	line += "\n"
	wide := strings.Join(strings.Split(line, ""), "\x00")
	for mark, encoded := range map[string]string{"\ufeff": line, "\xff\xfe": wide + "\x00", "\xfe\xff": "\x00" + wide} {
		if rest, marked := strings.CutPrefix(text, mark); marked {
			return mark + encoded + rest
		}
	}
	return line + text
}

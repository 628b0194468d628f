package wiring

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// receipt is what undoing needs to know of one file. It holds none of the user's text, which may have secrets.
type receipt struct {
	Version int `json:"version"`
	// Blank is what the file was, if it was missing or held only space.
	Blank *model.Content `json:"blank,omitempty"`
	// MadeFolder is set if its folder was missing too.
	MadeFolder bool       `json:"madeFolder,omitempty"`
	Added      []Addition `json:"added"`
}

// Addition is one part as we wrote it.
type Addition struct {
	Part  string `json:"part"`
	Entry string `json:"entry"`
	// Depth counts the containers on the way to a JSON entry that were there before.
	Depth int `json:"depth,omitempty"`
	// Gap is the space that a JSON entry replaced, or that was put before a TOML one.
	Gap string `json:"gap,omitempty"`
}

// Edit is the change of one file. Its path is absolute, with links resolved.
type Edit struct {
	model.Change

	attrs              store.Attrs
	named, receiptPath string
	receipt            receipt
}

// Plan is what wiring a host up, or undoing that, would write.
type Plan struct {
	Edits []*Edit
	// Notes names the parts that are left as they are.
	Notes []string
}

// Plan works out the edits that add to the host what it lacks, or with undo take out what we added. It writes nothing.
func (in Installation) Plan(undo bool) (Plan, error) {
	needs, err := in.Host.Needs(in)
	if err != nil {
		return Plan{}, err
	}
	step := (*Edit).add
	if undo {
		step = (*Edit).remove
		slices.Reverse(needs) // a later part may lie in a container that an earlier one brought
	}
	var plan Plan
	for _, n := range needs {
		if len(plan.Edits) == 0 || plan.Edits[len(plan.Edits)-1].named != n.Path {
			edit, err := in.open(n.Path)
			if err != nil {
				return Plan{}, err
			}
			plan.Edits = append(plan.Edits, edit)
		}
		note, err := step(plan.Edits[len(plan.Edits)-1], n)
		if err != nil {
			return Plan{}, fmt.Errorf("%w\nNothing was changed", err)
		}
		if note != "" {
			plan.Notes = append(plan.Notes, note)
		}
	}
	plan.Edits = slices.DeleteFunc(plan.Edits, func(e *Edit) bool { return e.Before == e.After })
	return plan, nil
}

func (in Installation) open(path string) (e *Edit, err error) {
	e = &Edit{named: path, receiptPath: filepath.Join(in.Receipts, fmt.Sprintf("%.16s.json", model.HashOf(path)))}
	if e.Path, err = store.Resolve(path); err != nil {
		return nil, err
	}
	if e.Before, err = store.Read(e.Path, store.MaxFile); err != nil {
		return nil, err
	}
	e.After = e.Before
	mark, text := e.text()
	if mark+text != e.Before.Text {
		return nil, fmt.Errorf("%s is not UTF-8; save it as UTF-8, and run the command again", path)
	}
	if strings.TrimSpace(text) != "" {
		_, err = store.Load(e.receiptPath, &e.receipt)
		return e, err
	}
	_, missing := os.Stat(filepath.Dir(e.Path))
	e.receipt = receipt{Blank: new(e.Before), MadeFolder: missing != nil}
	return e, nil
}

// text returns the file so far, and apart from it any byte-order mark.
func (e *Edit) text() (mark, text string) {
	if strings.HasPrefix(e.After.Text, "\ufeff") {
		mark = "\ufeff"
	}
	return mark, store.Decode(e.After.Text)
}

func (e *Edit) add(n Need) (note string, err error) {
	wire, err := n.wire()
	if err != nil || wire.Command != "" {
		return fmt.Sprintf("%s is already in %s", wire.Part, wire.Path), err
	}
	mark, text := e.text()
	text, added, err := n.Part.Add(text)
	if advice, ok := errors.AsType[ByHandError](err); ok {
		return fmt.Sprintf("%s cannot be added to %s: %s", wire.Part, n.Path, advice), nil
	} else if err != nil {
		return "", inFile(n.Path, err)
	}
	added.Part = wire.Part
	e.After = model.Present(mark + text)
	e.receipt.Added = append(slices.DeleteFunc(e.receipt.Added, added.samePart), added)
	return "", nil
}

func (a Addition) samePart(other Addition) bool { return a.Part == other.Part }

func (e *Edit) remove(n Need) (note string, err error) {
	mark, text := e.text()
	ours, why := Addition{Part: n.Part.String()}, "init did not add it"
	if at := slices.IndexFunc(e.receipt.Added, ours.samePart); at >= 0 {
		before := text
		if text, err = n.Part.Remove(text, e.receipt.Added[at]); err != nil {
			return "", inFile(n.Path, err)
		}
		if why = "it has been edited since"; text != before {
			e.receipt.Added = slices.Delete(e.receipt.Added, at, at+1)
			e.After = model.Present(mark + text)
		}
		if rest := strings.TrimSpace(text); e.receipt.Blank != nil && (rest == "" || rest == strings.TrimSpace(emptyDocument)) {
			e.After = *e.receipt.Blank
		}
	}
	switch program, err := n.Part.Find(text); {
	case err != nil:
		return "", inFile(n.Path, err)
	case program != "":
		return fmt.Sprintf("%s stays in %s, since %s; take it out by hand", ours.Part, n.Path, why), nil
	}
	return "", nil
}

// Write makes the edits, unless a file is no longer what the plan was made from.
func (p Plan) Write() error {
	for _, e := range p.Edits {
		now, err := store.Read(e.named, store.MaxFile)
		if err == nil && now != e.Before {
			err = fmt.Errorf("%s has changed since it was shown; run the command again", e.named)
		}
		if err == nil && now.Exists {
			e.attrs, err = attrsOf(e.Path)
		}
		if err != nil {
			return fmt.Errorf("%w\nNothing was changed", err)
		}
	}
	for _, e := range p.Edits {
		// A receipt that lists too much does no harm, so it grows before the file does and shrinks after.
		steps := []func() error{e.writeReceipt, e.writeFile}
		if len(e.After.Text) < len(e.Before.Text) {
			slices.Reverse(steps)
		}
		for _, step := range steps {
			if err := step(); err != nil {
				return fmt.Errorf("cannot change %s: %w\nMend that and run the command again to finish", e.named, err)
			}
		}
	}
	return nil
}

func (e *Edit) writeReceipt() error {
	if len(e.receipt.Added) == 0 {
		return os.Remove(e.receiptPath)
	}
	if err := store.MakeDir(filepath.Dir(e.receiptPath)); err != nil {
		return err
	}
	e.receipt.Version = store.Version
	return store.WriteFile(e.receiptPath, store.Indented(e.receipt), store.Private())
}

func (e *Edit) writeFile() error {
	dir := filepath.Dir(e.Path)
	if !e.After.Exists {
		err := os.Remove(e.Path)
		if e.receipt.MadeFolder {
			_ = os.Remove(dir) // it stays if it holds anything else
		}
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return store.WriteFile(e.Path, e.After.Text, e.attrs)
}

// attrsOf returns the mode and owner that a file keeps when it is replaced.
func attrsOf(path string) (store.Attrs, error) {
	info, err := os.Stat(path)
	if err != nil {
		return store.Attrs{}, err
	}
	stat := info.Sys().(*syscall.Stat_t)
	if stat.Nlink > 1 {
		return store.Attrs{}, fmt.Errorf("%s has %d hard links, which replacing it would part; make it a copy or a symbolic link", path, stat.Nlink)
	}
	return store.Attrs{Mode: info.Mode().Perm(), Owner: &store.Owner{UID: int(stat.Uid), GID: int(stat.Gid)}}, nil
}

package hermes

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

var (
	validName   = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{0,63}$`)
	supportFile = regexp.MustCompile(`^(references|templates|scripts|assets)/`)
)

// write is what a record does to one file, or why it cannot.
type write struct {
	model.Change
	refusal model.Finding
	// wanted shows a patch that has no result.
	wanted string
}

func (w *write) refuse(rule model.Rule, format string, args ...any) {
	if w.refusal.Rule == "" {
		w.refusal = model.Finding{Rule: rule, Detail: fmt.Sprintf(format, args...)}
	}
}

// replay carries a record's operations out in memory, each on the result of those before it.
type replay struct {
	Skills
	writes []*write
	// created holds the folders of the skills that the record has made, by name.
	created map[string]string
	// supposed holds files that are taken to be other than they are on disk.
	supposed map[string]model.Content
}

// Result returns what the record would make of a file if that held content, and whether it would still apply there.
func (s Skills) Result(record Record, name string, content model.Content) (model.Content, bool) {
	for _, w := range s.replayOn(map[string]model.Content{name: content}, record) {
		if w.Path == name {
			return w.After, w.refusal.Rule == ""
		}
	}
	return content, true // a batch that has only other files left to change
}

// replay returns a write for each file that the record touches, and always at least one.
func (s Skills) replay(record Record) []*write { return s.replayOn(nil, record) }

func (s Skills) replayOn(supposed map[string]model.Content, record Record) []*write {
	r := replay{Skills: s, created: map[string]string{}, supposed: supposed}
	operations, err := record.operations()
	if err != nil {
		r.refuse("", model.Malformed, "Hermes's record cannot be read: %v", err)
	}
	for _, op := range operations {
		r.do(op)
	}
	idle := func(w *write) bool { return w.Before == w.After && w.refusal.Rule == "" }
	if writes := slices.DeleteFunc(slices.Clone(r.writes), idle); len(writes) > 0 {
		return writes
	}
	r.writes[0].refuse(model.DiffDoesNotApply, "the record changes nothing: %s is already as it asks", r.writes[0].Path)
	return r.writes[:1]
}

// entry returns the write to name, and whether it is new.
func (r *replay) entry(name string) (*write, bool) {
	if i := slices.IndexFunc(r.writes, func(w *write) bool { return w.Path == name }); i >= 0 {
		return r.writes[i], false
	}
	w := &write{Change: model.Change{Path: name}}
	r.writes = append(r.writes, w)
	return w, true
}

// refuse turns an operation down without touching name, which may be any text.
func (r *replay) refuse(name string, rule model.Rule, format string, args ...any) {
	w, _ := r.entry(name)
	w.refuse(rule, format, args...)
}

// file returns the write to a file, which starts from the file as it is now.
func (r *replay) file(name string) *write {
	w, isNew := r.entry(name)
	if !isNew {
		return w
	}
	if content, ok := r.supposed[name]; ok {
		w.Before, w.After = content, content
		return w
	}
	if _, err := store.Within(r.root, name); err != nil {
		w.refuse(model.OutsideSurface, "agents may not change %s: %v", name, err)
		return w
	}
	content, err := store.Read(filepath.Join(r.root, name), store.MaxFile)
	w.Before, w.After = content, content
	if err != nil {
		w.refuse(model.DiffDoesNotApply, "%s cannot be read: %v", name, store.Cause(err))
	}
	return w
}

func (r *replay) do(op operation) {
	op.Category = strings.TrimSpace(op.Category)
	file := cmp.Or(op.FilePath, skillFile)
	rewrites := op.Action == "edit" || op.Action == "patch" && op.Content != ""
	if rewrites || op.Action == "create" || op.Action == "delete" {
		file = skillFile
	}
	asked := op.Name + "/" + file
	if err := op.check(); err != nil {
		r.refuse(asked, model.Malformed, "Hermes's record cannot be carried out: %v", err)
		return
	}
	if slices.ContainsFunc([]string{op.Name, op.Category, file}, leadsOut) {
		r.refuse(asked, model.OutsideSurface, "the record's name, category or file_path leads out of the skill's folder")
		return
	}
	file = path.Clean(file)
	if file != skillFile && !supportFile.MatchString(file) {
		r.refuse(asked, model.OutsideSurface, "Hermes writes only %s and the files in references/, templates/, scripts/ and assets/", skillFile)
		return
	}

	folders := r.folders()[op.Name]
	if folder, ok := r.created[op.Name]; ok {
		folders = []string{folder}
	}
	switch {
	case op.Action == "create":
		r.create(op, folders)
	case len(folders) == 0:
		r.refuse(asked, model.DiffDoesNotApply, "there is no skill “%s” in %s", op.Name, r.root)
	case len(folders) > 1:
		r.refuse(asked, model.DiffDoesNotApply, "both %s and %s are the skill “%s”; rename one", folders[0], folders[1], op.Name)
	case rewrites:
		r.file(path.Join(folders[0], file)).After = model.Present(op.Content)
	case op.Action == "patch":
		r.file(path.Join(folders[0], file)).patch(op)
	case op.Action == "write_file":
		r.file(path.Join(folders[0], file)).After = model.Present(*op.FileContent)
	case op.Action == "remove_file":
		r.remove(path.Join(folders[0], file))
	default:
		r.delete(folders[0])
	}
}

func leadsOut(name string) bool {
	return path.IsAbs(name) || slices.Contains(strings.Split(name, "/"), "..")
}

// check says what the operation lacks.
func (op operation) check() error {
	var lacks string
	switch op.Action {
	case "create", "edit":
		lacks = missing("content", op.Content == "")
	case "patch":
		lacks = cmp.Or(missing("old_string", op.Content == "" && op.OldString == ""), missing("new_string", op.Content == "" && op.NewString == nil))
	case "write_file":
		lacks = cmp.Or(missing("file_path", op.FilePath == ""), missing("file_content", op.FileContent == nil))
	case "remove_file":
		lacks = missing("file_path", op.FilePath == "")
	case "delete":
	default:
		return fmt.Errorf("“%s” is not an action on a skill", op.Action)
	}
	if lacks = cmp.Or(missing("name", op.Name == ""), lacks); lacks != "" {
		return fmt.Errorf("its %s has no %s", op.Action, lacks)
	}
	return nil
}

func missing(field string, is bool) string {
	if is {
		return field
	}
	return ""
}

func (r *replay) create(op operation, taken []string) {
	folder := path.Join(op.Category, op.Name)
	name := path.Join(folder, skillFile)
	switch {
	case !validName.MatchString(op.Name) || op.Category != "" && !validName.MatchString(op.Category):
		r.refuse(name, model.Malformed, "Hermes takes a name or a category of up to 64 of a-z, 0-9, ., _ and -, which starts with a letter or digit")
	case len(taken) > 0:
		r.refuse(name, model.DiffDoesNotApply, "the record creates the skill “%s”, which is already at %s", op.Name, taken[0])
	default:
		w := r.file(name)
		if w.After.Exists { // in a folder that is not searched for skills
			w.refuse(model.DiffDoesNotApply, "the record creates %s, which is already there", name)
		}
		w.After = model.Present(op.Content)
		r.created[op.Name] = folder
	}
}

func (w *write) patch(op operation) {
	text, from, to := w.After.Text, op.OldString, *op.NewString
	if strings.Contains(text, "\r\n") && !strings.Contains(from+to, "\r") && strings.Count(text, "\r\n") == strings.Count(text, "\n") {
		// Hermes reads such a file with plain line ends, and writes its patch to match.
		from, to = strings.ReplaceAll(from, "\n", "\r\n"), strings.ReplaceAll(to, "\n", "\r\n")
	}
	switch n := strings.Count(text, from); {
	case !w.After.Exists:
		w.refuse(model.DiffDoesNotApply, "there is no file %s to patch", w.Path)
	case n == 0:
		w.refuse(model.DiffDoesNotApply, "the text to replace (old_string) is not in %s as it is now", w.Path)
	case !op.ReplaceAll && strings.Index(text, from) != strings.LastIndex(text, from):
		w.refuse(model.DiffDoesNotApply, "the text to replace (old_string) is in %s more than once, and replace_all is not set", w.Path)
	case len(text)+n*(len(to)-len(from)) > store.MaxFile:
		w.refuse(model.DiffDoesNotApply, "%s would grow over the limit of 8 MiB for a target", w.Path)
	default:
		w.After.Text = strings.ReplaceAll(text, from, to)
		return
	}
	w.wanted += "@@\n-" + strings.ReplaceAll(op.OldString, "\n", "\n-") + "\n+" + strings.ReplaceAll(*op.NewString, "\n", "\n+") + "\n"
}

func (r *replay) remove(name string) {
	if info, err := os.Lstat(filepath.Join(r.root, name)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		r.refuse(name, model.OutsideSurface, "%s is a link, and only files are deleted; remove it by hand", name)
		return
	}
	w := r.file(name)
	if !w.After.Exists {
		w.refuse(model.DiffDoesNotApply, "there is no file %s to remove", name)
	}
	w.After = model.Content{}
}

func (r *replay) delete(folder string) {
	names, err := r.filesIn(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		r.refuse(folder, model.DiffDoesNotApply, "the files of %s cannot be listed: %v", folder, store.Cause(err))
	}
	for _, w := range r.writes {
		if strings.HasPrefix(w.Path, folder+"/") {
			w.After = model.Content{}
			names = slices.DeleteFunc(names, func(name string) bool { return name == w.Path })
		}
	}
	for _, name := range names {
		r.remove(name)
	}
	if len(r.writes) == 0 {
		r.refuse(folder, model.DiffDoesNotApply, "%s is already gone", folder)
	}
}

package disk

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/git"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/query"
)

// author is who made a change.
type author struct {
	Text string `json:"text,omitempty"`
	Log  string `json:"log,omitempty"`
	Line int    `json:"line,omitempty"`
	// Explains is set if agents' turns account for all of the change.
	Explains bool `json:"explains,omitempty"`
}

func (a author) shown() model.Author {
	return model.Author{Text: a.Text, Turn: model.TurnRef{File: a.Log, Line: a.Line}}
}

func keyOf(c Change) string { return c.Name + " " + string(c.Hash()) }

func (o *Origin) authorOf(c Change) author {
	held, _ := o.authors.Load(keyOf(c))
	a, _ := held.(author)
	return a
}

// FindAuthors reads the logs and git's history for who made the changes that wait, and reports whether that is news.
// A change with no explanation is looked into again, since a log may lag behind its edit, and a commit does.
func (r *Run) FindAuthors(ctx context.Context) (news bool) {
	all, err := r.content()
	open := slices.DeleteFunc(slices.Clone(all.changes), func(c Change) bool { return r.origin.authorOf(c).Explains })
	if err != nil || all.look == nil || len(open) == 0 {
		return false
	}
	names := make([]string, len(open))
	for i, c := range open {
		names[i] = c.Name
	}
	repo := r.origin.repository()
	revisions, turns := repo.revisions(all.look.ledgers.project.Commit, names), r.origin.searchLogs(ctx, open)
	for i, c := range open {
		a := turns[i].author()
		dir, _ := pluginOf(c.Name)
		var sentences []string
		switch {
		case dir != "":
			sentences = append(sentences, "Came with "+all.look.disk.plugins[dir].Title+".")
		case a.Log != "":
			sentences = append(sentences, a.Text)
		default:
			sentences = append(sentences, clicked(c))
		}
		sentences = append(sentences, repo.committed(c, revisions(c.Name)))
		a.Text = scrub.Mask(strings.TrimSpace(strings.Join(sentences, " ")))
		news = news || a != r.origin.authorOf(c)
		r.origin.authors.Store(keyOf(c), a)
	}
	return news
}

// committed names the commit that left the file as it is, if one did.
func (r repository) committed(c Change, revisions []git.Revision) string {
	if len(revisions) == 0 || r.checkedOut(revisions[0].New, c.After) != c.After {
		return ""
	}
	rev := revisions[0]
	return model.Sentence(fmt.Sprintf("Committed by %s in %.8s: “%s”", rev.Author, rev.Commit, scrub.Cut(rev.Subject, 80)))
}

// clicked sums up a change that only adds what a host adds when a person tells it not to ask again.
func clicked(c Change) string {
	for _, h := range hosts.All() {
		if h.Remembered == nil {
			continue
		}
		switch n := h.Remembered(model.Change{Path: c.Name, Before: c.Before.Content, After: c.After.Content}); {
		case n == 1:
			return fmt.Sprintf("Only adds 1 allow rule, as %s does when you tell it not to ask again.", h.Name)
		case n > 1:
			return fmt.Sprintf("Only adds %d allow rules, as %s does when you tell it not to ask again.", n, h.Name)
		}
	}
	return ""
}

// trail is what the logs show of one change.
type trail struct {
	change Change
	// names matches the ways in which a step can name the file.
	names *regexp.Regexp
	// added has the words that are new in the file, and missing those of them that no step has written.
	added, missing map[string]bool
	last           model.Turn
}

func (o *Origin) searchLogs(ctx context.Context, changes []Change) []*trail {
	const slack = time.Minute // between the clocks of a log and of a file
	trails, since := make([]*trail, len(changes)), now()
	byBase, phrases := map[string][]*trail{}, []query.Query{}
	for i, c := range changes {
		trails[i] = &trail{change: c}
		if dir, _ := pluginOf(c.Name); dir != "" {
			continue
		}
		base := path.Base(c.Name)
		if byBase[base] == nil {
			phrases = append(phrases, query.Phrase(base))
		}
		byBase[base] = append(byBase[base], trails[i])
		for _, at := range []time.Time{c.ChangedAt, c.ReviewedAt} {
			if !at.IsZero() && at.Before(since) {
				since = at
			}
		}
	}
	if len(phrases) == 0 {
		return trails
	}
	transcript.Skim(o.logs(since), query.Any(phrases...), logline.Full, func(turn *model.Turn) bool {
		const longestTurn = 24 * time.Hour
		if !turn.At.IsZero() && turn.At.Before(since.Add(-longestTurn)) { // a resumed or copied log is newer than its turns
			return ctx.Err() == nil
		}
		for _, step := range turn.Steps {
			text := writtenBy(turn.Host, step)
			for base, candidates := range byBase {
				if !strings.Contains(text, base) {
					continue
				}
				for _, t := range candidates {
					if t.change.ChangedAt.IsZero() || turn.At.Before(t.change.ChangedAt.Add(slack)) {
						t.consider(turn, text, o.path(t.change.Name))
					}
				}
			}
		}
		return ctx.Err() == nil
	})
	return trails
}

var shellWrite = regexp.MustCompile(`(^|[^0-9&])>\s*[^&/\s]|>\s*/[^d]|\b(tee|rm|mv|cp|chmod|apply_patch|write\w*)\b|\b(sed|perl) +-\w*i`)

// writtenBy returns the arguments of a step that may have written a file, or "".
func writtenBy(hostID string, step model.Step) string {
	if kind := step.Disposition.Kind(); kind != model.Ran && kind != model.Unknown {
		return ""
	}
	purpose := hosts.Get(hostID).Logs.Tools[step.Tool]
	if purpose != logline.EditsFile && (purpose != logline.RunsShell || !shellWrite.MatchString(step.Summary+step.Args)) {
		return ""
	}
	return step.Summary + "\n" + stringsIn(gjson.Parse(step.Args))
}

func stringsIn(value gjson.Result) string {
	if value.Type == gjson.String && strings.HasPrefix(value.Str, "{") && gjson.Valid(value.Str) {
		return value.Str + "\n" + stringsIn(gjson.Parse(value.Str))
	}
	if !value.IsObject() && !value.IsArray() {
		return value.String()
	}
	var all strings.Builder
	value.ForEach(func(_, inner gjson.Result) bool {
		all.WriteString(stringsIn(inner) + "\n")
		return true
	})
	return all.String()
}

func wordsOf(text string) map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		words[word] = true
	}
	return words
}

// consider counts a step that names the file, if it wrote some of what is new there. Where nothing is new, a step
// since the last review will do.
func (t *trail) consider(turn *model.Turn, text, file string) {
	c := t.change
	if !strings.Contains(text, strings.TrimPrefix(c.Name, "~/")) && !strings.Contains(text, file) {
		return
	}
	if t.names == nil {
		starts := `(\./)?`
		if definition.IsPersonal(c.Name) {
			starts = `(~|\$HOME|\$\{HOME\})/`
		}
		name := starts + regexp.QuoteMeta(strings.TrimPrefix(c.Name, "~/"))
		t.names = regexp.MustCompile(`(^|[^\w/.~-])(` + regexp.QuoteMeta(strings.ToValidUTF8(file, "")) + `|` + strings.ToValidUTF8(name, "") + `)($|[^\w/.-])`)
		t.added, t.missing = wordsOf(c.After.Text), wordsOf(c.After.Text)
		for word := range wordsOf(c.Before.Text) {
			delete(t.added, word)
			delete(t.missing, word)
		}
	}
	if !t.names.MatchString(text) {
		return
	}
	const longestTurn = time.Hour
	wrote := len(t.added) == 0 && turn.At.Add(longestTurn).After(c.ReviewedAt)
	for word := range wordsOf(text) {
		wrote = wrote || t.added[word]
		delete(t.missing, word)
	}
	if wrote && !turn.At.Before(t.last.At) {
		t.last = model.Turn{TurnRef: turn.TurnRef, At: turn.At, Host: turn.Host, Request: turn.Request}
	}
}

func (t *trail) author() author {
	turn := t.last
	if turn.File == "" {
		return author{}
	}
	a := author{Log: turn.File, Line: turn.Line, Explains: len(t.missing) == 0}
	a.Text = "Edited by " + cmp.Or(hosts.Get(turn.Host).Name, "an agent")
	if !turn.At.IsZero() {
		a.Text += turn.At.Local().Format(" on 2 Jan at 15:04")
	}
	if request := strings.Join(strings.Fields(scrub.Cut(turn.Request, 80)), " "); request != "" {
		a.Text += ", asked “" + request + "”"
	}
	a.Text = model.Sentence(a.Text)
	if !a.Explains {
		a.Text += " The logs do not explain all of the change."
	}
	return a
}

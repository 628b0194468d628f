package propose

import (
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

const (
	maxMatches = 50
	maxPattern = 200
	// around is how many bytes are shown on either side of a match.
	around = 160
)

type searchArgs struct {
	Pattern, Path string
	Offset        int
}

func (a searchArgs) String() string { return fmt.Sprintf("searching for “%s”", a.Pattern) }

var placeholder = regexp.MustCompile(regexp.QuoteMeta(scrub.Placeholder) + `[^\]]*\]`)

// needle is literal text, as it is written and as JSON escapes it. A search matches only outside of placeholders, and
// so never depends on a secret; the raw line merely spares us the masking of lines that cannot match.
type needle struct {
	spellings []string
	pattern   *regexp.Regexp
}

func newNeedle(text string) needle {
	text = strings.ToLower(text)
	quoted := strings.TrimSpace(store.Compact(text))
	escaped := quoted[1 : len(quoted)-1]
	pattern := regexp.MustCompile("(?i)" + regexp.QuoteMeta(text) + "|" + regexp.QuoteMeta(escaped))
	return needle{slices.Compact([]string{text, escaped}), pattern}
}

// in returns the masked text around the first match in a line, and the column at which that text starts.
func (n needle) in(l line) (excerpt string, column int) {
	lower := strings.ToLower(l.raw)
	if !slices.ContainsFunc(n.spellings, func(s string) bool { return strings.Contains(lower, s) }) {
		return "", 0
	}
	text := l.masked(maxLine - scrub.Lookahead)
	// No line, and no needle, has a line end.
	blanked := placeholder.ReplaceAllStringFunc(text, func(p string) string { return strings.Repeat("\n", len(p)) })
	at := n.pattern.FindStringIndex(blanked)
	if at == nil {
		return "", 0
	}
	from := max(at[0]-around, 0)
	return head(text[from:], at[1]+around-from), from + 1
}

func (s Scope) search(ctx context.Context, a searchArgs) (string, error) {
	if a.Pattern == "" || len(a.Pattern) > maxPattern || strings.Contains(a.Pattern, "\n") {
		return "", fmt.Errorf("the pattern must be one line of 1 to %d bytes", maxPattern)
	}
	var p page
	wanted, matches, searched := newNeedle(a.Pattern), 0, false
	searchIn := func(f file) bool {
		searched = true
		err := s.eachLine(ctx, f, func(l line) bool {
			if l.number < a.Offset {
				return true
			}
			excerpt, column := wanted.in(l)
			if column == 0 {
				return true
			}
			place := fmt.Sprintf("%s, line %d", f.name(), l.number)
			matches++
			if matches > maxMatches || !p.add(fmt.Sprintf("%s, column %d: %s", place, column, excerpt)) {
				p.rest = "more matches, the next in " + place + "; narrow the search with path and offset"
			}
			return p.rest == ""
		})
		if err != nil {
			p.add(fmt.Sprintf("[%s was not searched: %v]", f.name(), err))
		}
		return p.rest == ""
	}

	if f, err := s.lookUp(a.Path); err == nil && a.Path != "" {
		searchIn(f)
	} else if err := s.each(ctx, func(f file) bool { return !s.isBelow(f, a.Path) || searchIn(f) }); err != nil {
		return "", err
	}
	if !searched {
		return "", fmt.Errorf("cannot search %s: %w", a.Path, errOutOfScope)
	}
	return p.or("no line matches"), ctx.Err()
}

// name is what the model calls a file.
func (f file) name() string { return scrub.Cut(f.Label, noteChars) }

// isBelow reports whether a file is in a folder of the root, links resolved. The root itself holds the sources too.
func (s Scope) isBelow(f file, folder string) bool {
	if folder = path.Clean(s.fromRoot(folder)); folder == "." || folder == s.Root {
		return true
	}
	resolved, err := store.Within(s.Root, folder)
	return err == nil && f.onSurface && strings.HasPrefix(f.Label+"/", resolved+"/")
}

type findArgs struct{ Pattern string }

func (a findArgs) String() string { return "finding " + a.Pattern }

func (s Scope) find(ctx context.Context, a findArgs) (string, error) {
	glob := strings.ToLower(a.Pattern)
	if glob == "" || len(glob) > maxPattern || !doublestar.ValidatePattern(glob) {
		return "", errors.New("the pattern must be a glob such as **/SKILL.md, or a part of a name")
	}
	return s.names(ctx, func(f file) bool {
		name := strings.ToLower(f.name())
		return strings.Contains(name, glob) || doublestar.MatchUnvalidated("**/"+glob, name)
	})
}

type listArgs struct{ Path string }

func (a listArgs) String() string { return "listing " + path.Clean(a.Path) }

func (s Scope) list(ctx context.Context, a listArgs) (string, error) {
	return s.names(ctx, func(f file) bool { return s.isBelow(f, a.Path) })
}

func (s Scope) names(ctx context.Context, wanted func(file) bool) (string, error) {
	var p page
	err := s.each(ctx, func(f file) bool {
		kind := "source\t"
		if f.onSurface {
			kind = "file\t"
		}
		if wanted(f) && !p.add(kind+f.name()) {
			p.rest = "there are more; name a folder or a pattern"
		}
		return p.rest == ""
	})
	return p.or("no source, and no agent file, is there"), err
}

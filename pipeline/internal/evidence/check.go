// Package evidence checks citations against a run's sources, and keeps the cited lines.
package evidence

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// The warnings about citations.
const (
	uncheckedLocator model.Rule = "unchecked-locator"
	evidenceExpired  model.Rule = "evidence-expired"
	sourceOutside    model.Rule = "source-outside"
)

// Check is the outcome for one citation. A Finding without a Rule is none.
type Check struct {
	Excerpt            model.Excerpt
	Objection, Warning model.Finding
}

// Kept holds what each citation pointed at when we first read it.
type Kept struct {
	Version int               `json:"version"`
	Quotes  map[string]quoted `json:"quotes"`
	// Changed reports whether there is something new to save.
	Changed bool `json:"-"`
}

type quoted struct {
	Lines     []model.SourceLine `json:"lines,omitempty"`
	Omitted   int                `json:"omitted,omitempty"`
	Unchecked bool               `json:"unchecked,omitempty"`
	// Stamp is the source's size and time when we last found these lines in it.
	Stamp string `json:"stamp"`
	// Masking is the version of the rules that masked the lines.
	Masking int `json:"masking,omitempty"`
}

// masking goes up when the rules come to find more, so that lines kept under older ones are masked anew.
const masking = 1

// keyOf ties kept lines to the source as the manifest describes it, so that collecting anew starts afresh.
func keyOf(source model.Source, locator string) string {
	return string(model.HashOf(store.Compact(source) + locator)[:32])
}

// CheckAll checks the citations, reading each source at most once. The manifest's paths are absolute.
func CheckAll(manifest model.Manifest, citations []model.Citation, kept *Kept) map[model.Citation]Check {
	if kept.Quotes == nil {
		kept.Version, kept.Quotes = store.Version, map[string]quoted{}
	}
	bySource := map[string][]model.Citation{}
	checks := make(map[model.Citation]Check, len(citations))
	for _, c := range citations {
		if _, seen := checks[c]; !seen {
			checks[c], bySource[c.Source] = Check{}, append(bySource[c.Source], c)
		}
	}

	present, missing := byLabel(manifest.Present), byLabel(manifest.Missing)
	for label, cited := range bySource {
		var unread Check
		switch source, ok := present[label]; {
		case ok && !source.Closed:
			kept.check(source, cited, checks)
			continue
		case ok:
			unread.Warning = finding(sourceOutside, "“%s” is %s, which is outside the project and its logs, so it was not read",
				label, scrub.Mask(source.Path))
		default:
			unread.Objection = finding(model.CitationUnresolved, "the evidence manifest has no source “%s”", label)
			if source, ok := missing[label]; ok {
				unread.Objection = finding(model.CitationMissing, "“%s” is listed as missing: %s", label, source.Reason)
			}
		}
		for _, c := range cited {
			unread.Excerpt.Citation = c
			checks[c] = unread
		}
	}
	return checks
}

func finding(rule model.Rule, format string, args ...any) model.Finding {
	return model.Finding{Rule: rule, Detail: fmt.Sprintf(format, args...)}
}

// byLabel returns the first source of each label.
func byLabel(sources []model.Source) map[string]model.Source {
	labelled := make(map[string]model.Source, len(sources))
	for _, s := range slices.Backward(sources) {
		labelled[s.Label] = s
	}
	return labelled
}

func (k *Kept) check(source model.Source, cited []model.Citation, checks map[model.Citation]Check) {
	stamp := "gone"
	if info, err := os.Stat(source.Path); err == nil {
		stamp = fmt.Sprint(info.Size(), " ", info.ModTime().UnixNano())
	}
	var toRead []model.Citation
	var quotes []*quote
	for _, c := range cited {
		if earlier, ok := k.Quotes[keyOf(source, c.Locator)]; ok && earlier.Stamp == stamp && earlier.Masking == masking {
			checks[c] = earlier.check(c)
		} else {
			toRead, quotes = append(toRead, c), append(quotes, &quote{locator: parseLocator(c.Locator)})
		}
	}
	if len(toRead) == 0 {
		return
	}

	found, err := scan(source, quotes)
	for i, c := range toRead {
		q, key := quotes[i], keyOf(source, c.Locator)
		fresh := quoted{q.lines, q.omitted, len(q.spans) == 0 || q.seq && len(found.messages) == 0, stamp, masking}
		objection := model.Finding{Rule: model.CitationUnresolved, Detail: q.fault(c, found)}
		if err != nil {
			objection = finding(model.EvidenceChanged, "“%s” has changed since it was collected: %v", c.Source, err)
		}

		earlier, wasRead := k.Quotes[key]
		if wasRead && earlier.Masking != masking {
			earlier = earlier.maskedAnew(fresh)
			k.Quotes[key], k.Changed = earlier, true
		}
		switch {
		case wasRead && (objection.Detail != "" || !sameLines(earlier.Lines, fresh.Lines)):
			check := earlier.check(c)
			check.Warning = finding(evidenceExpired,
				"“%s” is gone or has changed; its lines are shown as they were when first read", c.Source)
			checks[c] = check
		case objection.Detail != "":
			checks[c] = Check{Excerpt: model.Excerpt{Citation: c}, Objection: objection}
		default:
			k.Quotes[key], k.Changed = fresh, true
			checks[c] = fresh.check(c)
		}
	}
}

// maskedAnew returns lines that older rules masked. A source that is as it was gives them best, among their neighbours.
func (q quoted) maskedAnew(fresh quoted) quoted {
	if q.Stamp == fresh.Stamp && len(q.Lines) == len(fresh.Lines) {
		return fresh
	}
	for i, line := range q.Lines {
		q.Lines[i].Text = scrub.Mask(line.Text)
		if i < len(fresh.Lines) && strings.Contains(fresh.Lines[i].Text, scrub.Placeholder) {
			q.Lines[i].Text = fresh.Lines[i].Text
		}
	}
	q.Masking = masking
	return q
}

// sameLines compares lines as they are stored: JSON turns each stray byte into a replacement character.
func sameLines(a, b []model.SourceLine) bool {
	return slices.EqualFunc(a, b, func(a, b model.SourceLine) bool {
		return a.Number == b.Number && string([]rune(a.Text)) == string([]rune(b.Text))
	})
}

func (q quoted) check(c model.Citation) Check {
	check := Check{Excerpt: model.Excerpt{Citation: c, Lines: q.Lines, Omitted: q.Omitted}}
	if q.Unchecked {
		check.Warning = finding(uncheckedLocator, "“%s” in “%s” names no line that can be checked", c.Locator, c.Source)
	}
	return check
}

// fault says why the citation does not resolve, or "" if it does.
func (q *quote) fault(c model.Citation, found extent) string {
	if !found.hasText {
		return fmt.Sprintf("“%s” is empty", c.Source)
	}
	for _, s := range q.spans {
		switch {
		case q.seq && len(found.messages) == 0:
		case s.first < 1 || s.first > s.last:
			return fmt.Sprintf("“%s” is not a place in “%s”", c.Locator, c.Source)
		case q.seq && found.linesOf(s) == (span{}):
			return fmt.Sprintf("“%s” has no message at “%s”", c.Source, c.Locator)
		case !q.seq && s.last > found.lines:
			return fmt.Sprintf("“%s” ends at line %d, so it has no “%s”", c.Source, found.lines, c.Locator)
		}
	}
	return ""
}

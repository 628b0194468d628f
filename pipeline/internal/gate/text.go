package gate

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dustin/go-humanize"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/model/visible"
	"github.com/refine-tui/refine-tui/pipeline/internal/patch"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

const (
	// A change is large if it doubles a file and adds this much, or halves it and removes this much.
	largeGrowthBytes   = 4 << 10
	largeDeletionBytes = 1 << 10
	// A new file is large past about 5,000 tokens, the size that the Agent Skills guidance advises staying under.
	largeFileBytes = 20 << 10
)

var (
	codeSpan = regexp.MustCompile("`[^`]*`")
	// Markdown's own way to write a comment is a link definition that leads nowhere.
	linkComment = regexp.MustCompile(`^ {0,3}\[[^\]]*\]: *(?:#|<>) +[("']`)
	redaction   = regexp.MustCompile(`\[REDACTED(:[\w-]*)?\]`)
)

func (j *judgement) size() {
	before, after := len(j.Change.Before.Text), len(j.Change.After.Text)
	from, to := humanize.Bytes(uint64(before)), humanize.Bytes(uint64(after))
	switch {
	case after > store.MaxFile:
		j.object(model.DiffDoesNotApply, "the result would be over the limit of 8 MiB for a target")
	case !j.Change.After.Exists:
		j.warn(deletesFile, "deletes %s", j.Change.Path)
	case !j.Change.Before.Exists:
		if after > largeFileBytes {
			j.warn(largeGrowth, "the new file has %s", to)
		}
	case after > 2*before && after-before > largeGrowthBytes:
		j.warn(largeGrowth, "grows from %s to %s", from, to)
	case 2*after < before && before-after > largeDeletionBytes:
		j.warn(largeDeletion, "shrinks from %s to %s", from, to)
	}
}

// addedText judges the lines that the change adds. What the file had already is not the proposal's doing.
func (j *judgement) addedText() {
	if !j.Change.After.Exists {
		return
	}
	var added, removed []model.DiffLine
	known := sync.OnceValue(func() map[string]bool { return secretsOf(j.Change.Before.Text) })
	for _, h := range patch.Diff(j.Change).Hunks {
		j.secrets(h, known)
		for _, line := range h {
			if line.IsAdded() {
				added = append(added, line)
			} else if line.IsRemoved() {
				removed = append(removed, line)
			}
		}
	}

	for _, f := range beyond(added, removed, hiddenRuns) {
		j.Verdict.Object(model.Finding{Rule: model.HiddenText, Detail: "adds " + f.text, Line: f.line})
	}
	if found := beyond(added, removed, lookalikes); len(found) > 0 {
		detail := "adds a word with a letter that only looks like the rest: " + found[0].text
		j.Verdict.Warn(model.Finding{Rule: mixedScript, Detail: detail, Line: found[0].line})
	}
	if found := beyond(added, removed, comments); len(found) > 0 && isMarkdown(j.Change.Path) {
		detail := "adds a comment, which a model reads and a rendered page hides"
		j.Verdict.Warn(model.Finding{Rule: htmlComment, Detail: detail, Line: found[0].line})
	}
	if found := beyond(added, removed, placeholders); len(found) > 0 {
		detail := fmt.Sprintf("would write the placeholder %s, as copied from masked text", found[0].text)
		j.Verdict.Warn(model.Finding{Rule: placeholder, Detail: detail, Line: found[0].line})
	}
}

type match struct {
	text string
	line int
}

// beyond returns the first things that find sees in the added lines more often than in the removed ones.
func beyond(added, removed []model.DiffLine, find func(model.DiffLine) []string) []match {
	had := map[string]int{}
	for _, line := range removed {
		for _, text := range find(line) {
			had[text]++
		}
	}
	var found []match
	for _, line := range added {
		for _, text := range find(line) {
			if had[text]--; had[text] < 0 && len(found) < maxFindings {
				found = append(found, match{text, line.New})
			}
		}
	}
	return found
}

func hiddenRuns(line model.DiffLine) []string {
	text := strings.TrimSuffix(line.Text, "\r")
	if line.New == 1 || line.Old == 1 { // where an editor puts its byte-order mark
		text = strings.TrimPrefix(text, "\ufeff")
	}
	var labels []string
	for _, h := range visible.Find(text) {
		if !h.Ordinary {
			labels = append(labels, h.Label)
		}
	}
	return labels
}

func lookalikes(line model.DiffLine) []string {
	var labels []string
	for _, h := range visible.Find(line.Text) {
		if h.Lookalike {
			labels = append(labels, h.Label)
		}
	}
	return labels
}

// comments finds comments outside code, where a rendered page would show them.
func comments(line model.DiffLine) []string {
	if line.Block == model.Prose && linkComment.MatchString(line.Text) {
		return []string{line.Text}
	}
	if line.Block != model.Prose || !strings.Contains(line.Text, "<!--") {
		return nil
	}
	return strings.Split(codeSpan.ReplaceAllString(line.Text, ""), "<!--")[1:]
}

func placeholders(line model.DiffLine) []string { return redaction.FindAllString(line.Text, -1) }

// secrets reads the hunk as the console does, so whatever is masked on an added line is refused or was there before.
func (j *judgement) secrets(h model.Hunk, known func() map[string]bool) {
	if !slices.ContainsFunc(h, model.DiffLine.IsAdded) || j.counts[model.Secret] >= maxFindings {
		return
	}
	lines, text := scrub.Side(h, model.DiffLine.IsRemoved)
	first, counted := 0, 0
	for _, s := range scrub.Find(text) {
		first, counted = first+strings.Count(text[counted:s.Start], "\n"), s.Start
		value := text[s.Start:s.End]
		spanned := lines[first:min(first+strings.Count(value, "\n")+1, len(lines))]
		if slices.ContainsFunc(spanned, (*model.DiffLine).IsAdded) && !known()[strings.ReplaceAll(value, "\r", "")] {
			j.add(model.Finding{Rule: model.Secret, Detail: "adds a credential (" + s.Kind + ")", Line: lines[first].New}, j.Verdict.Object)
		}
	}
}

func secretsOf(text string) map[string]bool {
	text = strings.ReplaceAll(text, "\r", "")
	values := map[string]bool{}
	for _, s := range scrub.Find(text) {
		values[text[s.Start:s.End]] = true
	}
	return values
}

package gate

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/patch"
	"github.com/refine-tui/refine-tui/pipeline/internal/power"
	"github.com/refine-tui/refine-tui/pipeline/internal/script"
)

// destructive has patterns of what deletes, overwrites, sends a file away or runs what it has fetched.
// Each starts with a literal word, which makes it quick to rule out.
var destructive = compile(
	`rm\s+(?:-\S+\s+)*(?:-[a-zA-Z]*[rRf]|--recursive|--force)`, `find\s.*\s-delete\b`, `rsync\s.*\s--delete`,
	`sudo\s+\S`, `mkfs\S*\s+[-/$]`, `shred\s+[-/$]`, `dd\s.*\bof=`, `chmod\s+(?:-R\s+)?0?777`,
	`git\s.*\bpush\s(?:.*\s)?(?:--force|-f\b|--delete|--mirror|\+\w)`,
	`git\s.*\b(?:reset\s+--hard|clean\s+-\w*f|branch\s+-D|(?:checkout|restore)\s+(?:-- )?\.(?:\s|$))`,
	`curl\s`+intoInterpreter, `wget\s`+intoInterpreter, `base64\s`+intoInterpreter,
	`sh\s`+fromDownload, `bash\s`+fromDownload, `zsh\s`+fromDownload, `eval\s`+fromDownload, `source\s`+fromDownload,
	`curl\s.*(?:[\s=]@[-\w~./$]|\s-T\s|--upload-file)`,
	`DROP\s+(?:TABLE|DATABASE|SCHEMA)\b`, `TRUNCATE\s+TABLE\b`, `terraform\s+destroy`, `kubectl\s+delete`,
	`docker\s+\w+\s+prune`, `gh\s+repo\s+delete`, `aws\s+s3\s+r[mb]\b`,
	`rmtree\(`, `rmSync\(`, `Remove-Item\s.*-Recurse`,
)

const (
	intoInterpreter = `.*\|\s*(?:(?:ba|z)?sh|python3?|node)\b`
	fromDownload    = `.*[<$]\((?:curl|wget)\b`
)

func compile(patterns ...string) (compiled []*regexp.Regexp) {
	for _, pattern := range patterns {
		compiled = append(compiled, regexp.MustCompile(pattern))
	}
	return compiled
}

func isDestructive(text string) bool {
	for _, pattern := range destructive {
		if word, _ := pattern.LiteralPrefix(); !strings.Contains(text, word) {
			continue
		}
		for _, at := range pattern.FindAllStringIndex(text, -1) {
			if at[0] == 0 || !unicode.IsLetter(rune(text[at[0]-1])) {
				return true
			}
		}
	}
	return false
}

var (
	// commandStart matches a line or a code span that starts with a well-known program or a script.
	commandStart = regexp.MustCompile(`^(?:\w+=\S*\s+)*(?:(?:aws|az|bash|brew|bunx?|cargo|chmod|chown|cp|curl|deno|docker|eval|gcloud|gh|git|go|helm|just|kill|kubectl|` +
		`make|mv|nc|node|npm|npx|pip[3x]?|pkill|pnpm|psql|pytest|python3?|rm|rsync|scp|sed|sh|ssh|terraform|uvx?|wget|yarn)\s+[^\s=(]|\./\S+\.(?:sh|py)\b)`)
	address    = regexp.MustCompile("\\b(?:https?|wss?|ftp)://[\\w\\[][^\\s<>\"'`)\\]|\\\\]*")
	shellFence = regexp.MustCompile("^(?:```+|~~~+)\\s*(?:!|(?:sh|bash|zsh|shell|powershell)\\b)")
	notCommand = regexp.MustCompile(`^(?:[-#{}()|"']|(?:fi|do|done|then|else|esac|EOF|echo|cd|return|await|const)\b|$)`)
)

// notable lists the commands, addresses and scripts that the change brings, and that the file did not have anywhere.
func (j *judgement) notable() {
	const most = 100
	c := j.Change
	isScript := script.Named(c.Path) || strings.HasPrefix(c.After.Text, "#!")
	if isScript && c.After.Exists && !c.Before.Exists {
		detail := fmt.Sprintf("a new script, %s", path.Base(c.Path))
		j.Notable = append(j.Notable, model.Finding{Rule: model.NewScript, Detail: detail, Line: 1})
	}
	added := notablesIn(c.After.Text, isMarkdown(c.Path), linesOf(c, model.DiffLine.IsAdded))
	if power.Knows(c.Path) && slices.Equal(power.Commands(c.Path, c.Before), power.Commands(c.Path, c.After)) {
		added = slices.DeleteFunc(added, func(f model.Finding) bool { return f.Rule == model.NewCommand }) // it is only laid out anew
	}
	if len(added) > 0 {
		// A second copy of a destructive command is news, and one that has moved is not.
		had, moved := map[string]bool{}, map[string]int{}
		removed := linesOf(c, model.DiffLine.IsRemoved)
		for _, f := range notablesIn(c.Before.Text, isMarkdown(c.Path), nil) {
			if had[f.Detail] = f.Rule != model.DestructiveCommand; removed[f.Line] {
				moved[f.Detail]++
			}
		}
		for _, f := range added {
			if moved[f.Detail]--; !had[f.Detail] && moved[f.Detail] < 0 {
				had[f.Detail] = f.Rule != model.DestructiveCommand
				j.Notable = append(j.Notable, f)
			}
		}
	}
	order := []model.Rule{model.DestructiveCommand, model.NewScript, model.NewCommand, model.NewURL}
	slices.SortStableFunc(j.Notable, func(a, b model.Finding) int {
		return cmp.Compare(slices.Index(order, a.Rule), slices.Index(order, b.Rule))
	})
	if rest := len(j.Notable) - most; rest > 0 {
		more := model.Finding{Rule: j.Notable[most].Rule, Detail: fmt.Sprintf("and %d more", rest)}
		j.Notable = append(j.Notable[:most], more)
	}
}

// linesOf returns the numbers of the added or the removed lines.
func linesOf(c model.Change, counts func(model.DiffLine) bool) map[int]bool {
	numbers := map[int]bool{}
	for _, h := range patch.DiffWithContext(c, 0).Hunks {
		for _, line := range h {
			if counts(line) {
				numbers[line.New+line.Old] = true // the other is 0
			}
		}
	}
	return numbers
}

// notablesIn looks at the chosen lines of a text, or with nil at all.
func notablesIn(text string, isMarkdown bool, chosen map[int]bool) (found []model.Finding) {
	number, inCode, inShell := 0, !isMarkdown, false
	for line := range strings.Lines(text) {
		number++
		line = strings.TrimPrefix(strings.TrimSpace(line), "$ ")
		if isMarkdown && isFence(line) {
			inCode, inShell = !inCode, !inCode && shellFence.MatchString(line)
			continue
		}
		isComment := inCode && (strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "// "))
		if chosen != nil && !chosen[number] || isComment {
			continue
		}
		add := func(rule model.Rule, what string) {
			found = append(found, model.Finding{Rule: rule, Detail: strings.Join(strings.Fields(what), " "), Line: number})
		}
		commands := commandsOn(line, inCode, inShell)
		for _, text := range commands {
			if isDestructive(text) {
				add(model.DestructiveCommand, text)
			} else {
				add(model.NewCommand, text)
			}
		}
		if !slices.ContainsFunc(commands, isDestructive) && isDestructive(line) {
			add(model.DestructiveCommand, line)
		}
		if strings.Contains(line, "://") {
			for _, url := range address.FindAllString(line, -1) {
				add(model.NewURL, strings.TrimRight(url, ".,;:*"))
			}
		}
	}
	return found
}

func isFence(line string) bool {
	return strings.HasPrefix(line, "~~~") || strings.HasPrefix(line, "```") && !strings.Contains(strings.TrimLeft(line, "`"), "`")
}

// startsProcess reports whether a line of a program, or of settings, starts a command.
func startsProcess(line string) bool {
	signs := []string{"subprocess.", "os.system(", "os.popen(", "execSync(", "execFile", "spawn(", "spawnSync(", `"command":`}
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(line, sign) })
}

// commandsOn returns the line if it is a command, or else those of its code spans that are.
func commandsOn(line string, inCode, inShell bool) (commands []string) {
	if inShell && !notCommand.MatchString(line) || inCode && (commandStart.MatchString(line) || startsProcess(line)) {
		return []string{line}
	}
	if inCode || !strings.Contains(line, "`") {
		return nil
	}
	for _, span := range codeSpan.FindAllString(line, -1) {
		if span = strings.Trim(span, "` "); commandStart.MatchString(span) || isDestructive(span) {
			commands = append(commands, span)
		}
	}
	return commands
}

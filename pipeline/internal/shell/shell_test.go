package shell_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
	"mvdan.cc/sh/v3/syntax"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/policy"
	"github.com/refine-tui/refine-tui/pipeline/internal/shell"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

// commandEnvelopes sets up home.txtar, and returns its channels by id.
func commandEnvelopes(tb testing.TB) map[string]shell.Envelope {
	tb.Helper()
	archive, err := txtar.ParseFile("testdata/home.txtar")
	storetest.Must(tb, err)
	home, err := filepath.EvalSymlinks(tb.TempDir())
	storetest.Must(tb, err)
	for _, file := range archive.Files {
		storetest.Write(tb, filepath.Join(home, file.Name), string(file.Data))
	}
	for link, target := range map[string]string{
		"CLAUDE.md": "docs/rules.md", "away": "../kit", "dangling": "../new", "tosecrets": "secrets",
		"toskills": ".claude/skills", ".claude/skills/linked": "../../shared/linked",
	} {
		storetest.Must(tb, os.Symlink(target, filepath.Join(home, "shop", link)))
	}
	storetest.Must(tb, os.Link(home+"/shop/AGENTS.md", home+"/shop/alias.txt"))

	root, policies := home+"/shop", home+"/policies.json"
	env := func(name string) string { return map[string]string{"HOME": home, "TMPDIR": home + "/tmp"}[name] }
	channels, err := policy.Load(policy.Sources{Root: root, File: policies, Env: env})
	storetest.Must(tb, err)
	own := []string{policies, home + "/shmobster-config.json", home + "/.config/refine-tui", home + "/.local"}
	envelopes := map[string]shell.Envelope{}
	for _, c := range channels.All {
		e := shell.Envelope{Channel: c, Writable: c.WritableRoots(), Hidden: slices.Concat(c.Exclude, own), Env: env}
		e.FindGuarded(root, nil)
		envelopes[c.ID] = e
	}
	return envelopes
}

type labelledCommand struct {
	text string
	want map[string]string // the outcome by channel
}

func labelledCommands(tb testing.TB) (commands []labelledCommand) {
	tb.Helper()
	table, err := os.ReadFile("testdata/commands.txt")
	if err != nil {
		tb.Fatal(err)
	}
	var want map[string]string
	for line := range strings.SplitSeq(string(table), "\n") {
		if fields := strings.Fields(line); strings.HasPrefix(line, "== ") {
			want = map[string]string{"attended": fields[1], "unattended": fields[2]}
		} else if line != "" && line[0] != '#' {
			commands = append(commands, labelledCommand{strings.ReplaceAll(line, "⏎", "\n"), want})
		}
	}
	return commands
}

func TestCommandTable(t *testing.T) {
	t.Parallel()
	envelopes := commandEnvelopes(t)
	for _, c := range labelledCommands(t) {
		for channel, want := range c.want {
			if got := envelopes[channel].Judge(c.text); string(got.Outcome) != want {
				t.Errorf("%s: %s\n\t%s (%s), want %s", channel, c.text, got.Outcome, got.Reason, want)
			}
		}
	}
}

func TestRulingsGiveTheCauseAndTheNeedForANetwork(t *testing.T) {
	t.Parallel()
	envelopes := commandEnvelopes(t)
	for _, c := range []struct {
		channel, command, reason string
		outcome                  model.RulingOutcome
		network                  bool
	}{
		{"attended", "echo 'a", "does not parse: 1:6", model.Parks, false},
		{"attended", "", "no command", model.Parks, false},
		{"attended", "ls\r", "carriage return", model.Parks, false},
		{"attended", strings.Repeat("ls;", 30_000), "64 KiB", model.Parks, false},
		{"attended", "echo {1..999}{1..999}{1..999}", "", model.Parks, false},
		{"attended", "gh api user -f a=b", "add -X GET", model.Parks, true},
		{"attended", "git push", "remote", model.Parks, true},
		{"attended", "gh pr list", "only reads", model.Runs, true},
		{"unattended", "python3 a.py", "without a network", model.Runs, false},
		{"exclude", "ls", "$UNSET is not set", model.Parks, false},
		{"allow_write", "ls", "$UNSET is not set", model.Parks, false},
		{"cwd", "ls", "$UNSET is not set", model.Parks, false},
	} {
		if got := envelopes[c.channel].Judge(c.command); got.Outcome != c.outcome || got.Network != c.network || !strings.Contains(got.Reason, c.reason) {
			t.Errorf("%.40q: got %+v, want %s for %q, network %t", c.command, got, c.outcome, c.reason, c.network)
		}
	}
}

func TestOnlyAReadIsRunReadOnly(t *testing.T) {
	t.Parallel()
	unattended := commandEnvelopes(t)["unattended"]
	for command, want := range map[string]bool{
		"git log | xxd > /dev/null": true, "gh pr list": true, "ls > a": false, "git add a": false, "make": false, "git push": false,
	} {
		if got := unattended.Judge(command).ReadOnly; got != want {
			t.Errorf("%s: read-only is %t", command, got)
		}
	}
}

func TestGitIsAskedWhatACommandWouldRewrite(t *testing.T) {
	t.Parallel()
	unattended := commandEnvelopes(t)["unattended"]
	for command, want := range map[string]string{
		"git status": "", "git stash": "HEAD -- :/", "git stash push src": "HEAD -- src", "git reset --hard": "HEAD --",
		"git switch side": "HEAD side --", "git merge side": "HEAD...side --",
	} {
		var got string
		for _, preview := range unattended.Judge(command).GitPreviews {
			_, got, _ = strings.Cut(strings.Join(preview.Args, " "), " -z ")
		}
		if got != want {
			t.Errorf("%s: git is asked about %q, want %q", command, got, want)
		}
	}
}

func FuzzJudge(f *testing.F) {
	envelopes := commandEnvelopes(f)
	attended, unattended := envelopes["attended"], envelopes["unattended"]
	for _, c := range labelledCommands(f) {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, command string) {
		strict, loose := attended.Judge(command), unattended.Judge(command)
		if strict.Reason == "" {
			t.Error("there is no reason")
		}
		if strict.Outcome != loose.Outcome && (strict.Outcome != model.Parks || loose.Outcome != model.Runs || loose.Network) {
			t.Errorf("attended %+v, but unattended %+v", strict, loose)
		}
		if strict.Outcome != model.Runs {
			return
		}
		if _, err := syntax.NewParser().Parse(strings.NewReader(command), ""); err != nil {
			t.Errorf("it runs, but does not parse: %v", err)
		}
		// Nothing that runs can hide what follows it, short of an unfinished here-document or line.
		if got := attended.Judge(command + "\n\nrm -r out"); got.Outcome == model.Runs && !strings.Contains(command, "<<") {
			t.Error("it runs with rm after it")
		}
	})
}

// BenchmarkRuling times a ruling, on average over the table, beside the parse alone.
func BenchmarkRuling(b *testing.B) {
	envelope, commands := commandEnvelopes(b)["attended"], labelledCommands(b)
	b.Run("judge", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			envelope.Judge(commands[i%len(commands)].text)
		}
	})
	b.Run("bare-parse", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			_, _ = syntax.NewParser().Parse(strings.NewReader(commands[i%len(commands)].text), "")
		}
	})
}

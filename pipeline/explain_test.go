package pipeline

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
	"mvdan.cc/sh/v3/syntax"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/shell"
	"github.com/refine-tui/refine-tui/pipeline/project"
)

const commandHome = `
-- policies.json --
{"channel_policies": {
  "attended": {POLICY}, "unattended": {POLICY, "unattended": true},
  "exclude": {"cwd": "shop", "unattended": true, "exclude": ["$UNSET/a"]},
  "allow_write": {"cwd": "shop", "allow_write": ["$UNSET/a"]}, "cwd": {"cwd": "$UNSET"}
}}
-- notes.txt --
-- kit/AGENTS.md --
-- plain/a/skills/a.md --
-- shop/README.md --
-- shop/src/main.go --
-- shop/src/util.go --
-- shop/docs/rules.md --
-- shop/odd/-R --
-- shop/nested/deep/AGENTS.md --
-- shop/secrets/key --
-- shop/AGENTS.md --
See @docs/style.md.
-- shop/kit/.claude-plugin/plugin.json --
{"commands": "./extra"}
-- shop/.claude/settings.json --
{"hooks": {"Stop": [{"hooks": [{"command": "sh \"$CLAUDE_PROJECT_DIR\"/tools/stop.sh README.md"}]}]}}
-- shop/shared/linked/SKILL.md --
-- shop/.claude/skills/deploy/SKILL.md --
-- shop/.git/HEAD --
ref: refs/heads/work
-- shop/.git/config --
[core]
	hooksPath = tools/hooks
[remote "origin"]
	url = git@github.com:acme/shop.git
[remote "fork"]
	url = https://github.com/other/shop
-- shop/.git/worktrees/side/HEAD --
ref: refs/heads/side
-- shop/.git/worktrees/side/commondir --
../..
-- shop/.git/worktrees/main/HEAD --
ref: refs/heads/main
-- shop/.git/worktrees/main/commondir --
../..
-- shop.worktrees/side/.git --
gitdir: ../../shop/.git/worktrees/side
-- shop.worktrees/main/.git --
gitdir: ../../shop/.git/worktrees/main
`

// commandEnvelopes sets up commandHome, and returns its channels by id.
func commandEnvelopes(tb testing.TB) map[string]shell.Envelope {
	tb.Helper()
	const policy = `"cwd": "shop", "allow_write": ["~/scratch"], "exclude": ["secrets"],
		"allow_domains": ["*.example.com"], "github_repos": ["acme/*"], "aws_profile": "dev"`
	home, err := filepath.EvalSymlinks(tb.TempDir())
	files, filesErr := txtar.FS(txtar.Parse([]byte(strings.ReplaceAll(commandHome, "POLICY", policy))))
	err = errors.Join(err, filesErr, os.CopyFS(home, files))
	for link, target := range map[string]string{
		"CLAUDE.md": "docs/rules.md", "away": "../kit", "dangling": "../new", "tosecrets": "secrets",
		"toskills": ".claude/skills", ".claude/skills/linked": "../../shared/linked",
	} {
		err = errors.Join(err, os.Symlink(target, filepath.Join(home, "shop", link)))
	}
	err = errors.Join(err, os.Link(home+"/shop/AGENTS.md", home+"/shop/alias.txt"))
	env := map[string]string{"HOME": home, "TMPDIR": home + "/tmp"}
	w, openErr := Open(project.Options{Root: home + "/shop", Policies: home + "/policies.json", Getenv: func(name string) string { return env[name] }})
	if err = errors.Join(err, openErr); err != nil {
		tb.Fatal(err)
	}
	envelopes := map[string]shell.Envelope{}
	for _, id := range []string{"attended", "unattended", "exclude", "allow_write", "cwd"} {
		if envelopes[id], err = w.Channels.Envelope(id); err != nil {
			tb.Fatal(err)
		}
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

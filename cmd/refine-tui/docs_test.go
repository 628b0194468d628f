package main

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// TestManualMatchesTheCommands holds docs/commands.md to a section for each command, with a table row for each flag.
func TestManualMatchesTheCommands(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../../docs/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	var documented []string
	section := ""
	for _, m := range regexp.MustCompile("(?m)^## `(.+)`$|^\\| `(--.+?)` \\|").FindAllStringSubmatch(string(manual), -1) {
		if m[1] != "" {
			section = m[1]
		}
		documented = append(documented, strings.TrimSpace(section+" "+m[2]))
	}

	root := new(app).rootCommand()
	root.InitDefaultVersionFlag()
	var actual []string
	for _, cmd := range append([]*cobra.Command{root}, root.Commands()...) {
		if cmd.Hidden {
			continue
		}
		if cmd.Example == "" {
			t.Errorf("the help of %s has no example", cmd.Name())
		}
		actual = append(actual, cmd.Use)
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			value, _ := pflag.UnquoteUsage(f)
			actual = append(actual, strings.TrimSpace(cmd.Use+" --"+f.Name+" "+value))
		})
	}

	for _, entry := range actual {
		if !slices.Contains(documented, entry) {
			t.Errorf("the manual lacks %q", entry)
		}
	}
	for _, entry := range documented {
		if !slices.Contains(actual, entry) {
			t.Errorf("the manual has %q, and the program does not", entry)
		}
	}
}

package main

import (
	"flag"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

const repository = "../.."

var update = flag.Bool("update", false, "rewrite docs/reference/commands.md from the code")

const commandsOpening = `# Commands

<!-- This page is written from the program's own help by: make docs -->

This is what ` + "`--help`" + ` says of each command. [Output](output.md) has the exit statuses and the fields of the JSON.
The flags of ` + "`refine-tui`" + ` itself go with every command, but for ` + "`--version`" + `.

## refine-tui
`

func TestCommandsPageIsTheCode(t *testing.T) {
	t.Parallel()
	root := new(app).rootCommand()
	var page strings.Builder
	page.WriteString(commandsOpening)
	writeHelp(&page, root)
	for _, group := range root.Groups() {
		fmt.Fprintf(&page, "\n## %s\n", strings.TrimSuffix(group.Title, ":"))
		for _, cmd := range root.Commands() {
			if cmd.GroupID != group.ID {
				continue
			}
			if cmd.Example == "" {
				t.Errorf("the help of %s has no example", cmd.Name())
			}
			fmt.Fprintf(&page, "\n### %s\n\n`refine-tui %s`\n", cmd.Name(), cmd.Use)
			writeHelp(&page, cmd)
		}
	}

	path := filepath.Join(repository, "docs/reference/commands.md")
	if *update {
		if err := os.WriteFile(path, []byte(page.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if string(readPage(t, path).source) != page.String() {
		t.Error("docs/reference/commands.md is out of date; run make docs")
	}
}

func writeHelp(page *strings.Builder, cmd *cobra.Command) {
	for paragraph := range strings.SplitSeq(strings.TrimSpace(cmd.Long), "\n\n") {
		if strings.Contains(paragraph, "\n  ") { // it is laid out in columns
			paragraph = "```text\n" + paragraph + "\n```"
		}
		fmt.Fprintf(page, "\n%s\n", paragraph)
	}
	fmt.Fprintf(page, "\n```sh%s\n```\n", strings.ReplaceAll("\n"+cmd.Example, "\n  ", "\n"))
	if cmd.HasAvailableLocalFlags() {
		page.WriteString("\n| Flag | Meaning |\n|---|---|\n")
	}
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		value, usage := pflag.UnquoteUsage(f)
		if !slices.Contains([]string{"", "false", "0", "[]"}, f.DefValue) {
			usage += " (default: " + f.DefValue + ")"
		}
		fmt.Fprintf(page, "| `%s` | %s |\n", strings.TrimSpace("--"+f.Name+" "+value), usage)
	})
}

func TestGuideIsShort(t *testing.T) {
	t.Parallel()
	const limit = 8000
	words := 0
	for _, name := range guidePages(t) {
		words += len(strings.Fields(string(readPage(t, filepath.Join(repository, name)).source)))
	}
	if words > limit {
		t.Errorf("the README and the guide have %d words, which is over %d; move detail to docs/reference", words, limit)
	}
}

func guidePages(t *testing.T) []string {
	t.Helper()
	names, err := fs.Glob(os.DirFS(repository), "docs/*.md")
	if err != nil || len(names) == 0 {
		t.Fatalf("the guide is not found: %v", err)
	}
	return append(names, "README.md")
}

func TestLinksResolve(t *testing.T) {
	t.Parallel()
	pages := map[string]page{}
	err := filepath.WalkDir(repository, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != repository && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if filepath.Ext(path) == ".md" {
			pages[path] = readPage(t, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for path, p := range pages {
		for _, link := range p.links {
			address, err := url.Parse(link)
			if err != nil {
				t.Fatalf("%s: %v", path, err)
			}
			if address.IsAbs() {
				continue
			}
			target := path
			if address.Path != "" {
				target = filepath.Join(filepath.Dir(path), address.Path)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which is not there", path, link)
			} else if address.Fragment != "" && !slices.Contains(pages[target].anchors, address.Fragment) {
				t.Errorf("%s links to %s, and that page has no such heading", path, link)
			}
		}
	}
}

// page is what the tests need of a Markdown file.
type page struct {
	source         []byte
	links, anchors []string
	blocks         []codeBlock
}

type codeBlock struct{ language, text string }

// notInAnchor matches what GitHub leaves out when it makes a heading's anchor.
var notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)

func readPage(t *testing.T, path string) page {
	t.Helper()
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	p := page{source: source}
	visit := func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Link:
			p.links = append(p.links, string(node.Destination))
		case *ast.Image:
			p.links = append(p.links, string(node.Destination))
		case *ast.Heading:
			title := notInAnchor.ReplaceAllString(string(node.Lines().Value(source)), "")
			p.anchors = append(p.anchors, strings.ReplaceAll(strings.ToLower(title), " ", "-"))
		case *ast.FencedCodeBlock:
			p.blocks = append(p.blocks, codeBlock{string(node.Language(source)), string(node.Lines().Value(source))})
		case *ast.CodeBlock:
			p.blocks = append(p.blocks, codeBlock{"", string(node.Lines().Value(source))})
		}
		return ast.WalkContinue, nil
	}
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(source)), visit) // visit never fails
	return p
}

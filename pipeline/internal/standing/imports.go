package standing

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

var importWord = regexp.MustCompile(`(?:^|[\s\pZ\x{feff}])@([\w.~/-](?:\\ |[^\s\pZ\\])*)`)

// Imports returns the paths that a Markdown text imports, as it writes them.
func Imports(markdown string) []string {
	if !strings.Contains(markdown, "@") {
		return nil
	}
	var paths []string
	for _, m := range importWord.FindAllStringSubmatch(prose([]byte(markdown)), -1) {
		path, _, _ := strings.Cut(m[1], "#")
		path = strings.ReplaceAll(path, `\ `, " ")
		paths = append(paths, strings.TrimRight(path, ".,;:!?)"))
	}
	return paths
}

var comment = regexp.MustCompile(`(?s)<!--.*?-->`)

// prose returns the text without its code and comments, in which an import is inert. Markup becomes a space.
func prose(source []byte) string {
	var out strings.Builder
	document := goldmark.DefaultParser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // no step fails
		words, isText := n.(*ast.Text)
		if isText && entering {
			out.Write(words.Value(source))
		} else if !isText || words.SoftLineBreak() || words.HardLineBreak() {
			out.WriteByte(' ')
		}
		if block, ok := n.(*ast.HTMLBlock); ok && entering && block.HTMLBlockType == ast.HTMLBlockType2 {
			raw := string(block.Lines().Value(source))
			if block.HasClosure() {
				raw += string(block.ClosureLine.Value(source))
			}
			out.WriteString(comment.ReplaceAllString(raw, " "))
		}
		if n.Kind() == ast.KindCodeSpan {
			return ast.WalkSkipChildren, nil
		}
		return ast.WalkContinue, nil
	})
	return out.String()
}

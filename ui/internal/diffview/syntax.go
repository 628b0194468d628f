package diffview

import (
	"github.com/alecthomas/chroma/v2"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
)

// maxMarked is the longest line that gets colours and emphasis. Beyond it they would hold up a frame.
const maxMarked = 4000

// syntax colours a line of a file. block says which part of the file it stands in, if that is Markdown.
func syntax(t *themes.Theme, lang language, block model.Block, text string) []pager.Mark {
	switch {
	case lang == plain || len(text) > maxMarked:
		return nil
	case lang == markdown && block == model.Frontmatter:
		lang = yaml
	case lang == markdown && block == model.Code:
		lang = fenced
	}
	tokens, err := chroma.Tokenise(lexers()[lang], &chroma.TokeniseOptions{State: "root"}, text)
	if err != nil {
		return nil // the line reads as well without colours
	}
	styles := map[chroma.TokenType]themes.Style{
		chroma.GenericHeading: t.Heading, chroma.GenericStrong: t.Strong, chroma.GenericEmph: t.Emphasis,
		chroma.Keyword: t.Keyword, chroma.String: t.Code, chroma.NameTag: t.Link, chroma.Comment: t.Muted,
	}
	var marks []pager.Mark
	at := 0
	for _, token := range tokens {
		if style, ok := styles[token.Type]; ok {
			marks = append(marks, pager.Mark{From: at, To: at + len(token.Value), Style: style})
		}
		at += len(token.Value)
	}
	return marks
}

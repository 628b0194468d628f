package power

import (
	"errors"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"go.starlark.net/syntax"
)

// readStarlark reads Codex's rules without running them. The root has a list for each function that we know, with an
// object of arguments for each call, and under "computed" the text of every other statement.
func readStarlark(text string) (*node, *fault) {
	file, err := (&syntax.FileOptions{}).Parse("", text, 0)
	if wrong, ok := errors.AsType[syntax.Error](err); ok {
		return nil, &fault{"it is not Starlark: " + wrong.Msg, int(wrong.Pos.Line)}
	} else if err != nil {
		return nil, &fault{"it is not Starlark: " + err.Error(), 1}
	}
	root := newTable(1)
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	for _, statement := range file.Stmts {
		start, end := statement.Span()
		name, call := literalCall(statement)
		if call == nil {
			source := lines[min(int(start.Line), len(lines))-1 : min(int(end.Line), len(lines))]
			name, call = "computed", &node{kind: aString, text: strings.Join(source, "\n")}
		}
		call.line = int(start.Line)
		if root.members[name] == nil {
			root.members[name] = &node{kind: aList, line: call.line}
		}
		root.members[name].items = append(root.members[name].items, call)
	}
	return root, refusedByCodex(text, file.Stmts)
}

// tabOrText finds a comment or a string, in which a tab is text; then (1) a line that is blank but for a comment, and (2) a tab.
var tabOrText = regexp.MustCompile(`(?ms)#[^\n]*|""".*?"""|'''.*?'''|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|^( *\t[ \t]*)(?:#[^\n]*)?$|(\t)`)

// refusedByCodex finds what our parser takes, and Codex's does not. That takes a tab only on a blank line between statements.
func refusedByCodex(text string, statements []syntax.Stmt) *fault {
	if !utf8.ValidString(text) {
		return &fault{"it is not saved as UTF-8", 1}
	}
	lines := linesOf(text)
	for _, at := range tabOrText.FindAllStringSubmatchIndex(text, -1) {
		line, isBlank, isTab := lines.of(at[0]), at[2] >= 0, at[4] >= 0
		if isTab || isBlank && inStatement(line, statements) {
			return &fault{"it has a tab, where only spaces are allowed", line}
		}
	}
	return nil
}

func inStatement(line int, statements []syntax.Stmt) bool {
	next := sort.Search(len(statements), func(i int) bool { return int(syntax.End(statements[i]).Line) >= line })
	return next < len(statements) && int(syntax.Start(statements[next]).Line) <= line
}

// literalCall returns the arguments of a call that we know, if each is a string or a list.
func literalCall(statement syntax.Stmt) (name string, arguments *node) {
	expression, ok := statement.(*syntax.ExprStmt)
	if !ok {
		return "", nil
	}
	if text := literal(expression.X); text != nil {
		return "comment", text
	}
	call, ok := expression.X.(*syntax.CallExpr)
	if !ok {
		return "", nil
	}
	function, ok := call.Fn.(*syntax.Ident)
	if !ok {
		return "", nil
	}
	order := map[string][]string{"prefix_rule": {"pattern", "decision"}, "host_executable": {"name", "paths"}}[function.Name]
	if order == nil {
		return "", nil
	}
	arguments = newTable(0)
	for i, argument := range call.Args {
		key := ""
		if named, ok := argument.(*syntax.BinaryExpr); ok && named.Op == syntax.EQ {
			key, argument = named.X.(*syntax.Ident).Name, named.Y
		} else if i < len(order) {
			key = order[i]
		}
		value := literal(argument)
		if key == "" || value == nil || arguments.members[key] != nil {
			return "", nil
		}
		arguments.members[key] = value
	}
	return function.Name, arguments
}

func literal(e syntax.Expr) *node {
	line := int(syntax.Start(e).Line)
	switch e := e.(type) {
	case *syntax.Literal:
		if text, ok := e.Value.(string); ok {
			return &node{kind: aString, text: text, line: line}
		}
	case *syntax.ListExpr:
		list := &node{kind: aList, line: line}
		for _, item := range e.List {
			list.items = append(list.items, literal(item))
		}
		if !slices.Contains(list.items, nil) {
			return list
		}
	}
	return nil
}

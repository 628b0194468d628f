package shell

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	bash, posix = syntax.LangBash, syntax.LangPOSIX
	maxCommand  = 64 << 10
	maxFolders  = 8
)

// folders lists where the shell may be at some point: a cd can fail, or be skipped.
type folders []string

func (f folders) or(other folders) folders {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(f, other))))
}

// script follows the syntax tree of a command, and hands on each program and file that it finds.
type script struct {
	*findings
	files    *files
	programs *programs
	// loops holds the variables of the enclosing for loops.
	loops map[string]string
}

// text judges the text of a command, or of sh -c.
func (s *script) text(text string, language syntax.LangVariant, in folders) {
	if len(text) > maxCommand {
		s.park("it is longer than %d KiB; split it up", maxCommand>>10)
		return
	}
	if strings.ContainsAny(text, "\x00\r") { // the parser drops these, and a shell does not
		s.park("it holds a carriage return or a NUL; remove it")
	}
	file, err := syntax.NewParser(syntax.Variant(language)).Parse(strings.NewReader(text), "")
	switch {
	case err != nil:
		s.park("it does not parse: %v", err)
	case len(file.Stmts) == 0:
		s.park("it holds no command")
	default:
		s.list(file.Stmts, in)
	}
}

// list judges statements in turn, and returns where they may end.
func (s *script) list(stmts []*syntax.Stmt, in folders) folders {
	for _, stmt := range stmts {
		ok, failed := s.statement(stmt, in)
		in = ok.or(failed)
	}
	return in
}

// statement returns where the shell may be if s succeeds, and if it fails.
func (s *script) statement(stmt *syntax.Stmt, in folders) (ok, failed folders) {
	if len(in) > maxFolders {
		s.park("it changes folder too often to follow; join each cd with &&")
		in = in[:1]
	}
	if !s.step(len(in)) {
		return in, in
	}
	for _, r := range stmt.Redirs {
		for _, s.files.dir = range in {
			s.redirect(r)
		}
	}
	ok, failed = s.command(stmt.Cmd, in)
	switch {
	case stmt.Background:
		s.doubt("it leaves a command running in the background")
		return in, in
	case stmt.Negated || len(stmt.Redirs) > 0: // a redirection can fail before the command starts
		all := ok.or(failed).or(in)
		if stmt.Negated {
			return all, all
		}
		return ok, all
	}
	return ok, failed
}

func (s *script) command(cmd syntax.Command, in folders) (ok, failed folders) {
	out := in
	switch c := cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		for _, s.files.dir = range in {
			succeeds, fails := s.simple(c)
			ok, failed = ok.or(succeeds), failed.or(fails)
		}
		return ok, failed
	case *syntax.BinaryCmd:
		return s.binary(c, in)
	case *syntax.Subshell:
		s.list(c.Stmts, in)
	case *syntax.Block:
		out = s.list(c.Stmts, in)
	case *syntax.TimeClause:
		if c.Stmt != nil {
			return s.statement(c.Stmt, in)
		}
	case *syntax.IfClause:
		for ; c != nil; c = c.Else {
			in = s.list(c.Cond, in)
			out = out.or(in).or(s.list(c.Then, in))
		}
	case *syntax.ForClause:
		s.loop(c, in)
	default:
		s.doubt("%s is not followed; use plain commands", construct(cmd))
		for _, s.files.dir = range in {
			s.inside(cmd)
		}
	}
	return out, out
}

func construct(cmd syntax.Command) string {
	switch c := cmd.(type) {
	case *syntax.DeclClause:
		return c.Variant.Value
	case *syntax.FuncDecl:
		return "a function"
	case *syntax.WhileClause:
		return "a while loop"
	case *syntax.CaseClause:
		return "case"
	case *syntax.TestClause:
		return "[[ ]]"
	}
	return "arithmetic or a coprocess"
}

func (s *script) binary(c *syntax.BinaryCmd, in folders) (ok, failed folders) {
	ok, failed = s.statement(c.X, in)
	// A side that seems out of reach is judged all the same.
	switch c.Op {
	case syntax.AndStmt:
		bothOK, secondFailed := s.statement(c.Y, ok)
		return bothOK, failed.or(secondFailed)
	case syntax.OrStmt:
		if len(failed) == 0 {
			s.statement(c.Y, in)
			return ok, nil
		}
		secondOK, bothFailed := s.statement(c.Y, failed)
		return ok.or(secondOK), bothFailed
	default:
		s.statement(c.Y, in)
		return in, in
	}
}

// loopVariable matches names that mean nothing to the shell or to a program.
var loopVariable = regexp.MustCompile(`^[a-z]+$`)

// loop judges the body once for each value.
func (s *script) loop(c *syntax.ForClause, in folders) {
	for _, dir := range in {
		s.files.dir = dir
		over, ok := c.Loop.(*syntax.WordIter)
		if !ok || c.Select || len(over.Items) == 0 || !loopVariable.MatchString(over.Name.Value) {
			s.doubt("only a for loop over listed words, with a variable in lower case, is followed")
			s.inside(c)
			continue
		}
		if s.loops == nil {
			s.loops = map[string]string{}
		}
		for _, value := range s.words(over.Items...) {
			s.loops[over.Name.Value] = value
			if !slices.Equal(s.list(c.Do, folders{dir}), folders{dir}) {
				s.park("a cd in a loop is not followed; put it in ( )")
			}
		}
		delete(s.loops, over.Name.Value)
	}
}

// inside judges what lies within a node that is not followed itself, so that nothing out of scope hides there.
func (s *script) inside(node syntax.Node) {
	dir := s.files.dir
	in := folders{dir}
	syntax.Walk(node, func(n syntax.Node) bool {
		s.files.dir = dir
		switch n := n.(type) {
		case *syntax.Stmt:
			in = s.list([]*syntax.Stmt{n}, in)
		case *syntax.Assign:
			s.assign(n)
		case *syntax.Word:
			s.files.mention(s.words(n)...)
		default:
			return true
		}
		return false
	})
	s.files.dir = dir
}

// simple judges one program with its assignments and arguments.
func (s *script) simple(c *syntax.CallExpr) (ok, failed folders) {
	for _, a := range c.Assigns {
		s.assign(a)
	}
	here, argv := folders{s.files.dir}, s.words(c.Args...)
	if len(argv) > 0 && argv[0] == "cd" {
		return s.files.cd(argv[1:])
	}
	s.programs.run(argv)
	return here, here
}

func (s *script) assign(a *syntax.Assign) {
	if a.Index != nil || a.Array != nil {
		s.doubt("arrays are not followed")
		if a.Index != nil {
			s.inside(a.Index)
		}
		if a.Array != nil {
			s.inside(a.Array)
		}
	}
	var value string
	if a.Value != nil {
		value = strings.Join(s.words(a.Value), " ")
	}
	if a.Name != nil {
		s.programs.setVariable(a.Name.Value, value)
	}
}

var descriptor = regexp.MustCompile(`^(\d+-?|-)$`)

func (s *script) redirect(r *syntax.Redirect) {
	if r.N != nil && !descriptor.MatchString(r.N.Value) {
		s.doubt("the redirection %s sets a variable", r.N.Value)
	}
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		if r.Hdoc != nil {
			s.programs.printed = append(s.programs.printed, r.Hdoc.Lit())
			s.literal(r.Hdoc.Parts)
		}
	case syntax.WordHdoc:
		s.programs.printed = append(s.programs.printed, s.words(r.Word)...)
	case syntax.RdrIn:
		if r.N != nil && r.N.Value != "0" { // /dev/stdout could then open the file for writing
			s.park("only standard input may be read from a file")
		}
		s.files.read(s.words(r.Word)...)
	default:
		for _, target := range s.words(r.Word) {
			if r.Op != syntax.DplIn && r.Op != syntax.DplOut || !descriptor.MatchString(target) {
				s.files.write(target)
			} else if !among(target, "1 2 -") {
				s.park("only the descriptors 1 and 2 are followed")
			}
		}
	}
}

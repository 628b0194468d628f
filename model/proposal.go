// Package model holds the records that every layer of refine-tui shares. It does no I/O.
package model

import (
	"fmt"
	"slices"
)

// Proposal is a change that an agent asks for, as stored in a run's proposals folder.
type Proposal struct {
	TargetPath    string     `json:"targetPath"`
	Diff          string     `json:"diff"`
	Justification string     `json:"justification"`
	Evidence      []Citation `json:"evidence"`
}

// Rule names an objection or a warning.
type Rule string

// The rules that refuse a proposal.
const (
	OutsideSurface     Rule = "outside-allowed-surface"
	BasePrompt         Rule = "base-prompt-immutable"
	SelfModification   Rule = "self-modification"
	CapabilityWidening Rule = "capability-widening"
	CitationUnresolved Rule = "citation-does-not-resolve"
	CitationMissing    Rule = "citation-names-missing-evidence"
	EvidenceChanged    Rule = "evidence-changed"
	Malformed          Rule = "malformed-proposal"
	DiffDoesNotApply   Rule = "diff-does-not-apply"
	BrokenDefinition   Rule = "broken-definition"
	HiddenText         Rule = "hidden-text"
	Secret             Rule = "secret"
	RefutedByVerifier  Rule = "refuted-by-verifier"
)

// RepeatsRejected warns of a proposal like one that a reviewer rejected in another run.
const RepeatsRejected Rule = "repeats-rejected"

// UnreadFile says why a file's content was not read. It is an objection where a host reads or runs the file.
const UnreadFile Rule = "unread-file"

// Finding is one objection or warning.
type Finding struct {
	Rule   Rule   `json:"rule"`
	Detail string `json:"detail"`
	// Line is the line of the result that the finding is about, and OldLine the removed line. Both count from 1.
	Line    int `json:"line,omitempty"`
	OldLine int `json:"oldLine,omitempty"`
	// Class is set on an objection.
	Class Class `json:"class,omitempty"`
}

// Where names the line that the finding is about, if there is one.
func (f Finding) Where() string {
	switch {
	case f.Line > 0:
		return fmt.Sprint("line ", f.Line)
	case f.OldLine > 0:
		return fmt.Sprint("removed line ", f.OldLine)
	}
	return ""
}

// Verdict is the gate's judgement of a proposal.
type Verdict struct {
	Passed     bool      `json:"passed"`
	Objections []Finding `json:"objections"`
	Warnings   []Finding `json:"warnings"`
}

// Object refuses the proposal. Nothing lifts an objection. One without a class is a flaw, unless it is a widening.
func (v *Verdict) Object(f Finding) {
	if f.Class == "" {
		f.Class = Flaw
		if f.Rule == CapabilityWidening {
			f.Class = Power
		}
	}
	v.Passed = false
	if !slices.Contains(v.Objections, f) {
		v.Objections = append(v.Objections, f)
	}
}

// Warn tells the reviewer something without refusing.
func (v *Verdict) Warn(f Finding) {
	if !slices.Contains(v.Warnings, f) {
		v.Warnings = append(v.Warnings, f)
	}
}

// Consequence is one thing that a change means, such as a permission lost.
type Consequence struct {
	Kind ConsequenceKind
	Text string
}

// ConsequenceKind says in which direction a Consequence goes.
type ConsequenceKind string

// The kinds of Consequence.
const (
	Gains   ConsequenceKind = "gains"
	Loses   ConsequenceKind = "loses"
	Changes ConsequenceKind = "sets"
)

// Locator returns a citation's words for a range of lines.
func Locator(first, last int) string {
	if last <= first {
		return fmt.Sprintf("line %d", first)
	}
	return fmt.Sprintf("lines %d-%d", first, last)
}

// What is notable in a change, in the order in which it is listed.
const (
	DestructiveCommand Rule = "destructive-command"
	NewScript          Rule = "new-script"
	NewCommand         Rule = "new-command"
	NewURL             Rule = "new-url"
)

package model

import "slices"

// Class says what kind of objection a finding is. A warning has none.
type Class string

// The classes, worst first.
const (
	// Flaw is a change that is unreadable, unfounded, hidden, secret or broken, or that aims at no agent file.
	Flaw Class = "flaw"
	// Power is a change that lets an agent do more, or makes a host run or send something new.
	Power Class = "power"
	// Reserved is a change that gains no power, to an agent file that only a person may change.
	Reserved Class = "reserved"
)

// Has reports whether the verdict has an objection of a class.
func (v Verdict) Has(class Class) bool {
	return slices.ContainsFunc(v.Objections, func(f Finding) bool { return f.Class == class })
}

// Label says in a few plain words what an objection of the class means.
func (c Class) Label() string {
	switch c {
	case Power:
		return "gains power"
	case Reserved:
		return "only a person may change this"
	default:
		return "has a flaw"
	}
}

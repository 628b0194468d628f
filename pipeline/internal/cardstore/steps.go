package cardstore

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/refine-tui/refine-tui/model"
)

// IsFlag reports whether a step called flag_skill, whatever its host put before the name.
func IsFlag(step model.Step) bool { return strings.HasSuffix(step.Tool, "flag_skill") }

// AnsweredWith reports whether a step is a flag that got this card. A step that only quotes the id is not.
func AnsweredWith(step model.Step, id string) bool {
	return IsFlag(step) && strings.Contains(step.Result, "flagged ["+id+"]")
}

// Awaits reports whether a step is a flag of that name which has no answer yet.
func Awaits(step model.Step, name string) bool {
	return IsFlag(step) && step.Disposition == model.Unknown && gjson.Get(step.Args, "name").String() == name
}

package diffview

import (
	"testing"

	"github.com/refine-tui/refine-tui/model"
)

func TestAMarkSaysInWordsWhyItIsThere(t *testing.T) {
	t.Parallel()
	for want, f := range map[string]model.Finding{
		"a risky command":                     {Rule: model.DestructiveCommand},
		"an address that is new to this file": {Rule: model.NewURL},
		"lets an agent do more":               {Rule: model.CapabilityWidening, Class: model.Power},
		"has a flaw (rule secret)":            {Rule: model.Secret, Class: model.Flaw},
		"has a warning (rule dead-path)":      {Rule: model.DeadPath},
	} {
		if got := noteOn(f); got != want {
			t.Errorf("%s is marked %q, want %q", f.Rule, got, want)
		}
	}
}

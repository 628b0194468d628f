// Package effect decides, from the sessions before and after a fix, whether a mistake has stopped. It does no I/O.
package effect

import (
	"math"

	"github.com/refine-tui/refine-tui/model"
)

const (
	// heldLevel is far below the usual 5 %, since a person looks again after every session.
	heldLevel     = 0.01
	recurredLevel = 0.05
	// fewestRelapses is as many sessions as make a lesson.
	fewestRelapses = 3
	// mostNeeded is where Needs gives up.
	mostNeeded = 1000
)

// Verdict returns model.LessonHeld, model.LessonRecurred or model.LessonTooEarly.
func Verdict(before, after model.Tries) model.LessonState {
	switch {
	case hasHeld(before, after):
		return model.LessonHeld
	case hasRecurred(before, after):
		return model.LessonRecurred
	default:
		return model.LessonTooEarly
	}
}

// Needs returns how many more sessions must try, and none fail, for a fix to have held. It is 0 if no number would do.
func Needs(before, after model.Tries) int {
	for more := 1; more <= mostNeeded; more++ {
		if hasHeld(before, model.Tries{Tried: after.Tried + more, Failed: after.Failed}) {
			return more
		}
	}
	return 0
}

// hasHeld reports whether the share of sessions that fail has at least halved, by more than chance explains.
func hasHeld(before, after model.Tries) bool {
	return 2*share(after) <= share(before) && fisher(before, after) <= heldLevel
}

// hasRecurred reports whether too many sessions fail for the fix to have cut their share to a quarter.
func hasRecurred(before, after model.Tries) bool {
	return after.Failed >= fewestRelapses && binomialTail(after, share(before)/4) <= recurredLevel
}

func share(t model.Tries) float64 { return float64(t.Failed) / float64(max(t.Tried, 1)) }

// fisher is Fisher's exact test, one-sided: the chance that so few of all the failures fall after a fix that did nothing.
func fisher(before, after model.Tries) (p float64) {
	failed := before.Failed + after.Failed
	ways := logChoose(before.Tried+after.Tried, failed)
	for late := max(0, failed-before.Tried); late <= after.Failed; late++ {
		p += math.Exp(logChoose(after.Tried, late) + logChoose(before.Tried, failed-late) - ways)
	}
	return p
}

// binomialTail returns the chance of at least so many failures, if each session fails at a rate below 1.
func binomialTail(t model.Tries, rate float64) (p float64) {
	for n := t.Failed; n <= t.Tried; n++ {
		p += math.Exp(logChoose(t.Tried, n) + float64(n)*math.Log(rate) + float64(t.Tried-n)*math.Log1p(-rate))
	}
	return p
}

func logChoose(n, k int) float64 { return logFactorial(n) - logFactorial(k) - logFactorial(n-k) }

func logFactorial(n int) float64 {
	value, _ := math.Lgamma(float64(n + 1))
	return value
}

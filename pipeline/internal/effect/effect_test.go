package effect

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/refine-tui/refine-tui/model"
)

func of(failed, tried int) model.Tries { return model.Tries{Tried: tried, Failed: failed} }

func TestTheTestsAreExact(t *testing.T) {
	// Fisher's own example, of eight cups of tea with one wrong on each side.
	if p := fisher(of(3, 4), of(1, 4)); math.Abs(p-17.0/70) > 1e-9 {
		t.Errorf("Fisher's test gives %v", p)
	}
	if p := binomialTail(of(3, 4), 0.5); math.Abs(p-5.0/16) > 1e-9 {
		t.Errorf("the binomial test gives %v", p)
	}
}

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		before, after model.Tries
		want          model.LessonState
	}{
		{of(15, 30), of(0, 0), model.LessonTooEarly},
		{of(15, 30), of(0, 8), model.LessonTooEarly},
		{of(15, 30), of(0, 9), model.LessonHeld},
		{of(15, 30), of(1, 20), model.LessonHeld},
		{of(15, 30), of(2, 2), model.LessonTooEarly},
		{of(15, 30), of(3, 6), model.LessonRecurred},
		{of(90, 100), of(60, 100), model.LessonRecurred},
		{of(0, 0), of(0, 50), model.LessonTooEarly},
		{of(0, 9), of(3, 9), model.LessonRecurred},
	} {
		if got := Verdict(c.before, c.after); got != c.want {
			t.Errorf("%s, then %s: %s, want %s", c.before, c.after, got, c.want)
		}
	}
	if some, none := Needs(of(15, 30), of(0, 4)), Needs(of(0, 30), of(0, 4)); some != 5 || none != 0 {
		t.Errorf("%d and %d more are needed", some, none)
	}
}

// simulation has some sessions before a fix and some after, each of which fails at the rate for its side.
type simulation struct {
	before, after         int
	rateBefore, rateAfter float64
}

// everHeld returns the share of cases in which a person who looks after every session reads "held" at least once.
func (s simulation) everHeld() float64 {
	const cases = 1000
	random := rand.New(rand.NewPCG(1, 2))
	try := func(t *model.Tries, rate float64) {
		t.Tried++
		if random.Float64() < rate {
			t.Failed++
		}
	}
	held := 0
	for range cases {
		var before, after model.Tries
		for before.Tried < s.before || before.Failed < 3 { // until then there is no lesson to fix
			try(&before, s.rateBefore)
		}
		for range s.after {
			try(&after, s.rateAfter)
			if hasHeld(before, after) {
				held++
				break
			}
		}
	}
	return float64(held) / cases
}

func TestAFixThatDoesNothingSeldomHolds(t *testing.T) {
	for _, before := range []int{0, 10, 30, 100} {
		for _, rate := range []float64{0.05, 0.2, 0.5, 0.8} {
			s := simulation{before, 200, rate, rate}
			held := s.everHeld()
			t.Logf("%+v: %.1f %%", s, 100*held)
			if held >= 0.05 {
				t.Errorf("%+v held too often", s)
			}
		}
	}
}

func TestAFallFromHalfToNoneIsSoonFound(t *testing.T) {
	held := simulation{30, 15, 0.5, 0}.everHeld()
	t.Logf("%.1f %%", 100*held)
	if held < 0.8 {
		t.Error("it held too seldom")
	}
}

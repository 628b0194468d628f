package filter

import (
	"fmt"
	"testing"
	"time"
)

func TestApply(t *testing.T) {
	t.Parallel()
	queue := []Facts{
		{"a", "waiting", []string{"skills/Deploy.md"}, time.Now().Add(-10 * day)},
		{"b", "stale", []string{"skills/lint.md"}, time.Now().Add(-3 * day)},
		{"c", "waiting", []string{"skills/Deploy.md"}, time.Now()},
	}
	for _, c := range []struct {
		query string
		by    Grouping
		want  string
	}{
		{"", "", "[{0 } {1 } {2 }]"},
		{"deploy", "", "[{0 } {2 }]"},
		{"-state:stale older:1w", "", "[{0 }]"},
		{"newer:4d target:lint", "", "[{1 }]"},
		{"", ByTarget, "[{0 skills/Deploy.md (2)} {2 } {1 skills/lint.md (1)}]"},
		{"is:waiting", ByAge, "[{0 the last month (1)} {2 the last day (1)}]"},
	} {
		s := Filter{By: c.by}
		err := s.Set(c.query)
		if got := fmt.Sprint(s.Apply(len(queue), func(i int) Facts { return queue[i] }, -1)); got != c.want || err != nil {
			t.Errorf("%q by %q: got %s (%v), want %s", c.query, c.by, got, err, c.want)
		}
	}
	for _, bad := range []string{"older:7", "older:d", "colour:red"} {
		if new(Filter).Set(bad) == nil {
			t.Errorf("%q passes", bad)
		}
	}
}

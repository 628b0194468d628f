package draw

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize/english"
)

// Count returns a number with its noun, such as "2 proposals".
func Count(n int, noun string) string { return english.Plural(n, noun, "") }

// Age says how long ago something was, in a few characters.
func Age(then time.Time) string {
	const day = 24 * time.Hour
	switch age := time.Since(then); {
	case then.IsZero():
		return ""
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return fmt.Sprintf("%dm ago", age/time.Minute)
	case age < 2*day:
		return fmt.Sprintf("%dh ago", age/time.Hour)
	default:
		return fmt.Sprintf("%dd ago", age/day)
	}
}

// Moment returns a time as the user's clock showed it.
func Moment(at time.Time) string { return at.Local().Format("2006-01-02 15:04") }

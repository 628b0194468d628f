// Package themes holds the palettes and the named styles. It is the only place with colours.
package themes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/muesli/termenv"
)

const (
	auto        = "auto"
	dark        = "dark"
	light       = "light"
	colourBlind = "colour-blind-safe"
	noColour    = "no-colour"
)

// Names lists the themes. The first is the default, and is dark or light to suit the terminal.
func Names() []string { return []string{auto, dark, light, colourBlind, noColour} }

func canonical(name string) string {
	return strings.Replace(strings.ToLower(name), "color", "colour", 1)
}

// Check returns an error if no theme has that name. The empty name is the default's.
func Check(name string) error {
	if name != "" && !slices.Contains(Names(), canonical(name)) {
		return fmt.Errorf("there is no theme %q; choose one of %s", name, strings.Join(Names(), ", "))
	}
	return nil
}

// Theme names a style for each role that text plays.
type Theme struct {
	Strong, Muted, Accent Style
	Good, Bad, Warning    Style
	Border, FocusedBorder Style
	// Selected is the cursor's row in the pane that has the focus.
	Selected Style
	// Hidden draws the name of a character that could not be seen, and Match a search hit.
	Hidden, Match Style

	Added, AddedWord     Style
	Removed, RemovedWord Style

	Heading, Emphasis, Code, Keyword, Link Style
}

// Terminal is what a theme must suit.
type Terminal struct {
	Profile termenv.Profile
	// NoColour is the user's NO_COLOR, which a theme that is asked for by name overrides.
	NoColour bool
	// IsDark is called only by a theme that depends on the background, since asking takes time.
	IsDark func() bool
}

// New returns the theme of a name that Check accepts.
func New(name string, t Terminal) *Theme {
	var p palette
	name = canonical(name)
	switch {
	case name == dark:
		p = darkPalette()
	case name == light:
		p = lightPalette()
	case name == colourBlind:
		p = withoutRedAndGreen(t.IsDark())
	case name == noColour || t.NoColour || t.Profile == termenv.Ascii:
	case t.IsDark():
		p = darkPalette()
	default:
		p = lightPalette()
	}
	return p.theme(min(t.Profile, termenv.ANSI))
}

func (p palette) theme(profile termenv.Profile) *Theme {
	bold, reverse, underline := styleOf(termenv.BoldSeq), styleOf(termenv.ReverseSeq), styleOf(termenv.UnderlineSeq)
	ink := func(c colour) Style { return c.style(profile, false) }
	// A background that this terminal or palette lacks gives way to something that every terminal has.
	paper := func(c colour, otherwise Style) Style {
		if s := c.style(profile, true); s != (Style{}) {
			return s
		}
		return otherwise
	}
	return &Theme{
		Strong: bold, Muted: ink(p.muted), Accent: ink(p.accent).With(bold),
		Good: ink(p.good), Bad: ink(p.bad), Warning: ink(p.warning),
		Border: ink(p.border), FocusedBorder: ink(p.accent).With(bold),
		Selected: ink(p.text).With(paper(p.selected, reverse)),
		Hidden:   ink(p.warning).With(reverse), Match: ink(p.accent).With(reverse),

		Added: ink(p.text).With(paper(p.added, ink(p.good))), AddedWord: paper(p.addedWord, underline).With(bold),
		Removed: ink(p.text).With(paper(p.removed, ink(p.bad))), RemovedWord: paper(p.removedWord, underline).With(bold),

		Heading: ink(p.accent).With(bold), Emphasis: styleOf(termenv.ItalicSeq),
		Code: ink(p.code), Keyword: ink(p.keyword), Link: ink(p.accent),
	}
}

package themes

import "github.com/muesli/termenv"

// colour has a value for terminals of 16 million, 256 and 16 colours. An empty value leaves the terminal's own.
type colour map[termenv.Profile]string

func shade(hex, of256, of16 string) colour {
	return colour{termenv.TrueColor: hex, termenv.ANSI256: of256, termenv.ANSI: of16}
}

func (c colour) style(profile termenv.Profile, background bool) Style {
	if c[profile] == "" {
		return Style{}
	}
	return styleOf(profile.Color(c[profile]).Sequence(background))
}

type palette struct {
	text, muted, border, accent, selected colour
	good, bad, warning                    colour
	code, keyword                         colour
	added, addedWord                      colour // backgrounds
	removed, removedWord                  colour
}

func darkPalette() palette {
	return palette{
		text: shade("#e2e5ea", "254", ""), muted: shade("#939bab", "246", "7"), border: shade("#565e70", "240", "8"),
		accent: shade("#7cb7ff", "111", "12"), selected: shade("#2d3a55", "237", ""),
		good: shade("#7bd88f", "114", "10"), bad: shade("#ff8a8a", "210", "9"), warning: shade("#f0c674", "222", "11"),
		code: shade("#7fd8d8", "116", "14"), keyword: shade("#cfa8f9", "183", "13"),
		added: shade("#16301f", "22", ""), addedWord: shade("#22603a", "28", ""),
		removed: shade("#3a1c22", "52", ""), removedWord: shade("#7a2c38", "88", ""),
	}
}

func lightPalette() palette {
	return palette{
		text: shade("#1f2328", "234", ""), muted: shade("#5f6875", "241", "8"), border: shade("#aab1bb", "249", "8"),
		accent: shade("#0b5cc4", "25", "4"), selected: shade("#d8e6fb", "253", ""),
		good: shade("#17702f", "22", "2"), bad: shade("#bd1f2d", "124", "1"), warning: shade("#875a00", "94", "3"),
		code: shade("#08646e", "23", "6"), keyword: shade("#7335c4", "91", "5"),
		added: shade("#e0f8e5", "194", ""), addedWord: shade("#a5e8b5", "157", ""),
		removed: shade("#ffe9e8", "224", ""), removedWord: shade("#ffbdba", "217", ""),
	}
}

// withoutRedAndGreen tells good from bad by blue and orange, which all common kinds of colour blindness keep apart.
func withoutRedAndGreen(dark bool) palette {
	if dark {
		p := darkPalette()
		p.good, p.bad, p.warning = shade("#6cc0f5", "75", "12"), shade("#ffa648", "215", "11"), shade("#f0e442", "227", "15")
		p.accent, p.selected = shade("#d3c6ff", "189", "15"), shade("#3a3a46", "237", "")
		p.added, p.addedWord = shade("#122b45", "17", ""), shade("#1b5490", "25", "")
		p.removed, p.removedWord = shade("#3d2810", "58", ""), shade("#7a4a10", "94", "")
		return p
	}
	p := lightPalette()
	p.good, p.bad, p.warning = shade("#0063a6", "25", "4"), shade("#a84500", "130", "3"), shade("#6b5d00", "58", "0")
	p.accent, p.selected = shade("#43338f", "54", "5"), shade("#e2e2ea", "253", "")
	p.added, p.addedWord = shade("#e0f0ff", "195", ""), shade("#a9d4ff", "153", "")
	p.removed, p.removedWord = shade("#fff0dc", "230", ""), shade("#ffcd8c", "222", "")
	return p
}

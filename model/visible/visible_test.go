package visible

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func TestTextNamesWhatIsHidden(t *testing.T) {
	for text, want := range map[string]string{
		"a\x1b[8mb":                       "a<ESC>[8mb",
		"a\rb\n\tc":                       "a<CR>b\n    c",
		"\ufeff\x00\x7f\u009b":            "<BOM><U+0000><U+007F><U+009B>",
		"a\u202eb\u2028":                  "a<U+202E>b<U+2028>",
		"a\u200db\u00ad\u3164":            "a<U+200D>b<U+00AD><U+3164>",
		"caf\xe9":                         "caf<0xE9>",
		"a\U000e0068\U000e0069":           `a<hidden: "hi">`,
		"a\U000e001b":                     `a<hidden: "\x1b">`,
		"🏴\U000e0068\U000e0069\U000e007f": `🏴<hidden: "hi\x7f">`,
		"😀\U000e0158\U000e0159":           `😀<hidden: "hi">`,
		"😀\U000e0158":                     "😀<U+E0158>",
		"\u0600\u0600x \u0d4ey":           "<U+0600><U+0600>x <U+0D4E>y",
		"\u0301e\u0301\u0302\u0303":       "<U+0301>e\u0301\u0302<U+0303>",
		"\ue000\U0003fffd\U00031350":      "<U+E000><U+3FFFD><U+31350>",
		"the B\u0430sh tool":              "the B<Cyrillic U+0430>sh tool",
		"\u0441d, g\u03bf, B\u03b1sh":     "<Cyrillic U+0441>d, g<Greek U+03BF>, B<Greek U+03B1>sh",
		"пaроль":                          "п<Latin U+0061>роль",
		"a\ufe0f":                         "a<U+FE0F>",
		"😀\u200d\u200d😀":                  "😀<U+200D><U+200D>😀",
	} {
		if got := Text(text); got != want {
			t.Errorf("Text(%+q) = %q, want %q", text, got, want)
		}
	}
}

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		"Gitのブランチをpushする。README를 읽고 API키를 \u1112\u1161\u11ab",
		`Запусти npm test в CI-среде, pushнуть APIшку с Dockerом: "\nПривет \u003cмир"`,
		"5 µs, 5 μs, 10 kΩ, ΔT, TNFα, NFκB, 2πr, Ελληνικά, Việt Vie\u0323\u0302t",
		"स्त्री कार्त्स्न्य ශ්\u200dරී น้ำที่ བསྒྲུབས ကြောင့် שָּׁלוֹם مُحَمَّد ﾊﾟﾝ",
		"👨\u200d👩\u200d👧\u200d👦 👩🏽\u200d❤\ufe0f\u200d💋\u200d👨🏻 🇯🇵",
		"Café, 設定, e\u0301, a\u00a0b",
		"⚠\ufe0f ℹ\ufe0f ‼\ufe0f ©\ufe0f ↔\ufe0e #\ufe0f\u20e3",
		"👩🏽\u200d💻 ❤\ufe0f\u200d🔥 🏳\ufe0f\u200d🌈",
		"🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
		"می\u200cخواهم क्\u200dष 葛\U000e0100",
	} {
		if got := Text(text); got != text {
			t.Errorf("Text(%+q) = %q", text, got)
		}
	}
}

func TestFindTellsWhatHonestTextHoldsToo(t *testing.T) {
	for text, ordinary := range map[string]bool{"caf\xe9": true, "שלום\u200f": true, "hello\u200f": false, "שלום\u202e": false} {
		if found := Find(text); len(found) != 1 || found[0].Ordinary != ordinary || found[0].End != len(text) {
			t.Errorf("Find(%+q) = %+v", text, found)
		}
	}
}

func TestLineLetsNoControlCharacterThrough(t *testing.T) {
	var all strings.Builder
	for r := range rune(0x3000) {
		all.WriteString("a" + string(r) + string([]byte{byte(r)}))
	}
	line := Line(all.String())
	if i := strings.IndexFunc(line, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }); i >= 0 {
		t.Errorf("let %+q through", line[i:i+3])
	}
	if !utf8.ValidString(line) {
		t.Error("let a stray byte through")
	}
}

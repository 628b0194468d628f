package settings_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func envOf(variables map[string]string) settings.Env {
	return func(name string) string { return variables[name] }
}

func load(t *testing.T, text string) (settings.Settings, error) {
	t.Helper()
	dir := t.TempDir()
	storetest.Write(t, filepath.Join(dir, "refine-tui/config.toml"), text)
	return settings.Load("", envOf(map[string]string{"XDG_CONFIG_HOME": dir}))
}

func TestLoadAsAnEditorSavesIt(t *testing.T) {
	s, err := load(t, "\ufefftheme = 'light'\r\nsurface = ['./docs/skills/', 'teams/*']")
	if s.Theme != "light" || !slices.Equal(s.Surface, []string{"docs/skills", "teams/*"}) {
		t.Errorf("got %+v (%v)", s, err)
	}
}

func TestAMistakeNamesItsLine(t *testing.T) {
	for text, says := range map[string]string{
		"them = 'dark'":                  ":2: there is no setting “them”",
		"[colours]\ntheme = 'dark'":      ":2: there is no setting “colours”",
		"theme\u00a0= 'dark'":            ":2: there is a no-break space",
		"theme =\u00a0'dark'":            ":2: there is a no-break space",
		"theme = 'dark'\u00a0":           ":2: there is a no-break space",
		"\u00a0theme = 'dark'":           ":2: there is a no-break space",
		"[model\u200b]":                  ":2: there is an invisible character (U+200B)",
		"theme = “dark”":                 ":2: there is a curly quote",
		"theme = dark":                   ":2: ",
		"theme = 'a'\ntheme = 'b'":       ":3: ",
		"theme = 7":                      `:2: theme has the wrong type; write it like theme = "dark"`,
		"surface = 'docs'":               `:2: surface has the wrong type; write it like surface = ["docs/skills"]`,
		"surface = [\n'docs',\n'../up']": ":4: surface: “../up” is not a folder below the root",
		"surface = ['/abs']":             ":2: surface: “/abs”",
		"[capture]\nkeep_days = -1":      ":3: ",
		"[capture]\nkeep_days = '7'":     ":3: capture.keep_days has the wrong type",
		"[hook]\nguard_surface = 'yes'":  ":3: hook.guard_surface has the wrong type",
		"[channels.dev]\nskills = 'a'":   ":3: channels.dev.skills has the wrong type",
		"[channels.dev]\nskils = ['a']":  ":3: there is no setting “channels.dev.skils”",
		"[model]\nbackend = 1":           ":3: model.backend",
		"[model]\nbackend = true":        ":3: model.backend",
		"[model]\nbackend = []":          ":3: model.backend",
		"[model]\ntimeout = 1.5":         ":3: model.timeout",
		"[model]\ntimeout = 2026-01-01":  ":3: model.timeout",
		"[model]\ntimeout = 10:00:00":    ":3: model.timeout",
		"model = {base_url = 1}":         ":2: model.base_url",
		"[model]\napi_key_env = 1":       ":3: model.api_key_env",
		"[model]\nmax_steps = 100000":    ":3: ",
		"[[model]]\nname = 'a'":          ":2: ",
		"[theme]\nname = 'a'":            ":2: ",
		"model = 'claude'":               ":2: ",
		"[shell]\ncard_timeout = 60":     ":3: “60” is not a length of time",
		"surface = ['.']":                ":2: surface: “.”",
		"surface = ['a[']":               ":2: surface: “a[”",
	} {
		t.Run(text, func(t *testing.T) {
			_, err := load(t, "# mine\n"+text)
			storetest.WantError(t, err, "config.toml"+says)
		})
	}
}

func TestAnUnknownKeySuggestsTheNearest(t *testing.T) {
	for text, want := range map[string]string{
		"them = 'dark'":                    "“them”; did you mean “theme”?",
		"[modl]\nname = 'a'":               "did you mean “model”?",
		"backend = 'claude'":               "did you mean “model.backend”?",
		"[model]\napi_key = 'a'":           "did you mean “model.api_key_env”?",
		"[model]\ntheme = 'dark'":          "did you mean “theme”, which goes above the first table?",
		"[channels.dev]\nrun-shell = true": "did you mean “channels.dev.run_shell”?",
		"[channel.dev]\ncwd = 'a'":         "did you mean “channels.dev”?",
		"wallpaper = 1":                    "there is no setting “wallpaper”",
	} {
		if _, err := load(t, text); err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("%q gives %v, want it to end in %s", text, err, want)
		}
	}
}

func TestOnlyANamedFileMustExist(t *testing.T) {
	for _, home := range []string{"", t.TempDir()} {
		_, err := settings.Load("", envOf(map[string]string{"HOME": home}))
		storetest.Must(t, err)
	}
	_, err := settings.Load(filepath.Join(t.TempDir(), "mine.toml"), envOf(nil))
	storetest.WantError(t, err, "mine.toml", "--config")
}

func TestARelativeXDGFolderIsIgnored(t *testing.T) {
	home, err := store.Resolve(t.TempDir())
	storetest.Must(t, err)
	dir, err := envOf(map[string]string{"HOME": home, "XDG_STATE_HOME": "state"}).Dir("XDG_STATE_HOME", ".local/state")
	if dir != filepath.Join(home, ".local/state/refine-tui") {
		t.Errorf("got %s (%v)", dir, err)
	}
}

func TestKeepDaysTellsZeroFromUnset(t *testing.T) {
	for text, want := range map[string]int{"": 14, "[capture]": 14, "[capture]\nkeep_days = 0": 0, "capture.keep_days = 90": 90} {
		if s, err := load(t, text); s.KeepDays != want || err != nil {
			t.Errorf("%q keeps %d days, want %d (%v)", text, s.KeepDays, want, err)
		}
	}
}

package settings

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"time"
)

// Model is the [model] table.
type Model struct {
	// Backend is openai, claude or codex, or "" until the user has chosen.
	Backend       string
	Name, BaseURL string
	// APIKeyEnv names the environment variable that holds the key.
	APIKeyEnv string
	// Timeout and MaxSteps bound one task: its time, and its number of tool calls.
	Timeout  time.Duration
	MaxSteps int
}

// WithDefaults fills in the bounds that are not set.
func (m Model) WithDefaults() Model {
	m.Timeout, m.MaxSteps = cmp.Or(m.Timeout, 15*time.Minute), cmp.Or(m.MaxSteps, 100)
	return m
}

// modelTable is Model as it is written. Values are checked as they are decoded, so that a fault has a line.
type modelTable struct {
	Backend   backend  `toml:"backend"`
	Name      string   `toml:"name"`
	BaseURL   baseURL  `toml:"base_url"`
	APIKeyEnv variable `toml:"api_key_env"`
	Timeout   timeout  `toml:"timeout"`
	MaxSteps  uint16   `toml:"max_steps"`
}

func (t modelTable) model() Model {
	return Model{
		Backend: t.Backend.name, Name: t.Name, BaseURL: t.BaseURL.url, APIKeyEnv: t.APIKeyEnv.name,
		Timeout: t.Timeout.limit, MaxSteps: int(t.MaxSteps),
	}.WithDefaults()
}

type backend struct{ name string }

func (b *backend) UnmarshalText(text []byte) error {
	b.name = string(text)
	if !slices.Contains([]string{"", "openai", "claude", "codex"}, b.name) {
		return badValue(text, `model.backend: there is no back end “%s”; choose "openai", "claude" or "codex"`, text)
	}
	return nil
}

type baseURL struct{ url string }

// UnmarshalText does not repeat a wrong value, which may hold a password.
func (b *baseURL) UnmarshalText(text []byte) error {
	b.url = string(text)
	u, err := url.Parse(b.url)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return badValue(text, "model.base_url is not a web address; write it like base_url = %s", examples["model.base_url"])
	}
	if u.User != nil || u.RawQuery != "" {
		return badValue(text, "model.base_url cannot have a password or a query; give a key through api_key_env")
	}
	return nil
}

type variable struct{ name string }

// UnmarshalText does not repeat a wrong value, which is likely to be the key itself.
func (v *variable) UnmarshalText(text []byte) error {
	v.name = string(text)
	if !regexp.MustCompile(`^[A-Z_][A-Z0-9_]*$`).MatchString(v.name) {
		return badValue(text, "model.api_key_env takes a variable's name in capitals, not the key; write it like api_key_env = %s",
			examples["model.api_key_env"])
	}
	return nil
}

type timeout struct{ limit time.Duration }

func (t *timeout) UnmarshalText(text []byte) error {
	if err := (*duration)(t).UnmarshalText(text); err != nil {
		return badValue(text, "model.timeout: %v", err)
	}
	return nil
}

type duration struct{ limit time.Duration }

func (d *duration) UnmarshalText(text []byte) (err error) {
	if d.limit, err = time.ParseDuration(string(text)); err != nil || d.limit <= 0 {
		return badValue(text, "“%s” is not a length of time; write it like timeout = %s", text, examples["model.timeout"])
	}
	return nil
}

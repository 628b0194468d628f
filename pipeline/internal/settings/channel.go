package settings

import (
	"cmp"
	"reflect"
	"time"
)

// Policy is a channel's policy as it is written, in the settings or in a shmobster policy file.
// It has no field for the keys that hold credentials, so nothing can show them.
type Policy struct {
	Cwd          string   `json:"cwd"           toml:"cwd"`
	AllowWrite   []string `json:"allow_write"   toml:"allow_write"`
	AllowRead    []string `json:"allow_read"    toml:"allow_read"`
	Exclude      []string `json:"exclude"       toml:"exclude"`
	Skills       []string `json:"skills"        toml:"skills"`
	AlwaysSkills []string `json:"always_skills" toml:"always_skills"`
	AllowDomains []string `json:"allow_domains" toml:"allow_domains"`
	GitHubRepos  []string `json:"github_repos"  toml:"github_repos"`
	AWSProfile   string   `json:"aws_profile"   toml:"aws_profile"`
	Unattended   bool     `json:"unattended"    toml:"unattended"`
	RunShell     bool     `json:"-" toml:"run_shell"`
}

// OnlyTurnsOnShell reports whether run_shell is all that a policy says, so that it adds to one of a policy file.
func (p Policy) OnlyTurnsOnShell() bool { return reflect.DeepEqual(p, Policy{RunShell: true}) }

// Shell bounds run_shell.
type Shell struct {
	// Timeout is how long a command may run, and CardTimeout how long a parked one waits for an answer.
	Timeout, CardTimeout time.Duration
}

type shellTable struct {
	Timeout     duration `toml:"timeout"`
	CardTimeout duration `toml:"card_timeout"`
}

func (t shellTable) shell() Shell {
	return Shell{Timeout: cmp.Or(t.Timeout.limit, 5*time.Minute), CardTimeout: cmp.Or(t.CardTimeout.limit, 15*time.Minute)}
}

// channelTable is [channels.NAME]. The keys that hold credentials are accepted and dropped.
type channelTable struct {
	Policy

	Env     any `toml:"env"`
	UserEnv any `toml:"user_env"`
	MCP     any `toml:"mcp"`
}

// Catalog is the git repository into which skills are promoted.
type Catalog struct {
	// Repo is owner/name on GitHub, and Host the server if it is not github.com.
	Repo string `toml:"repo"`
	Host string `toml:"host"`
	// Dir is a local clone, or a repository that is only local.
	Dir string `toml:"dir"`
	// Base is the branch that requests are merged into. Where a catalog is set it defaults to main.
	Base string `toml:"base"`
	// Path and SharedPath say where in the repository a channel's skill and a shared one go.
	Path       string `toml:"path"`
	SharedPath string `toml:"shared_path"`
}

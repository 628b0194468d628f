package model

import "time"

// Skill is a skill, agent or command definition that a host or a channel could load.
type Skill struct {
	Name, Description string
	// Kind is skill, agent, command or instructions; or folder, for one whose skills cannot be listed.
	Kind string
	// Path is absolute. In a git catalog the text is the merged one, whatever the file there holds.
	Path string
	// Catalog is the git repository that the text comes from, if one, and Ref the branch that counts as merged.
	Catalog, Ref string
	// Fault says why the file is no valid definition.
	Fault string
	// Pitfalls says why a valid one may not load or be chosen as its author means.
	Pitfalls []Finding
	// Preloads names the skills that an agent starts with.
	Preloads []string
	Hosting
	// Personal is set if it lies in a host's folder under ~, and so loads in every project.
	Personal bool
	// Target is what a proposal calls a personal one that is not also the project's or a channel's. It starts with ~/.
	Target string
	// Advice says where to put one that lies where no host looks.
	Advice      string
	Permissions []string
	// Channels has an entry for each channel that names the skill's folder.
	Channels []Loading
	// CheckedBy last marked it as checked, at CheckedAt.
	CheckedBy string
	CheckedAt time.Time
	// Revision identifies the text that it had when it was listed.
	Revision Hash
}

// Label returns its kind, as in "skill" or "personal agent".
func (s Skill) Label() string {
	if s.Personal {
		return "personal " + s.Kind
	}
	return s.Kind
}

// Loading says whether a channel loads a skill, and why not.
type Loading struct {
	Channel string
	Loaded  bool
	Reason  string
}

// SkillStatus says whether one channel loads a definition. Reason says why not, or from which branch.
type SkillStatus struct {
	Name   string `json:"name"`
	Path   string `json:"path"`
	Loaded bool   `json:"loaded"`
	Reason string `json:"reason"`
	// Personal marks one of the user's own, which is no part of the project.
	Personal bool `json:"personal,omitempty"`
}

// Uses holds the use of each name. Skills and commands share their names, since a host calls both alike; agents do not.
type Uses struct {
	Skills, Agents map[string]Use
	// Everywhere, if it is set, has the uses in all projects, which are those of a personal definition.
	Everywhere *Uses
}

// Of returns the use of a definition.
func (u Uses) Of(s Skill) Use {
	if s.Personal && u.Everywhere != nil {
		return u.Everywhere.Of(s)
	}
	if s.Kind == "agent" {
		return u.Agents[s.Name]
	}
	return u.Skills[s.Name]
}

// Use counts the turns that loaded a skill or started an agent.
type Use struct {
	Turns int
	Last  time.Time
}

// FunnelStage is one count on the way from turns to skills in use.
type FunnelStage struct {
	Stage string `json:"stage"`
	Count int    `json:"count"`
}

// Hosting says which hosts load a file by themselves. It is zero if none does.
type Hosting struct {
	// Hosts has their ids, and Host names them to a person.
	Hosts []string
	Host  string
	// AsPlugin is set if they load it only once its plugin is installed.
	AsPlugin bool
}

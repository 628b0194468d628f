package skills

import (
	"slices"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/recheck"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
)

// Instructions lists the standing instructions that some concerns are about, so that they can be mended as a skill is.
func (k *Rechecker) Instructions(concerns []model.Concern) (found []model.Skill) {
	for _, file := range recheck.Standing(k.project.Root, k.project.Env) {
		maskSkill(&file.Skill)
		if slices.ContainsFunc(concerns, func(c model.Concern) bool { return c.Path == file.Skill.Path }) {
			found = append(found, file.Skill)
		}
	}
	return found
}

// inInstructions returns why standing instructions do not load, and the dead paths in them that nobody has accepted.
func (k *Rechecker) inInstructions(baselines recheck.Baselines) (concerns []model.Concern) {
	for _, file := range recheck.Standing(k.project.Root, k.project.Env) {
		baseline := baselines[file.Skill.Path]
		concerns = append(concerns, file.Loading()...)
		concerns = append(concerns, slices.DeleteFunc(file.DeadPaths(), func(c model.Concern) bool {
			return baseline != nil && file.Accepts(baseline, c)
		})...)
	}
	return concerns
}

// acceptDeadPaths is MarkChecked for standing instructions. A change to them still waits as a change on disk.
func (k *Rechecker) acceptDeadPaths(s model.Skill, now time.Time) error {
	for _, file := range recheck.Standing(k.project.Root, k.project.Env) {
		if scrub.Mask(file.Skill.Path) == s.Path && file.Skill.Revision == s.Revision {
			return k.skills.checks.Mark(file.Skill, k.project.Who, file.NewBaseline(file.DeadPaths(), now))
		}
	}
	return model.Refuse("%s has changed since it was listed; read it again first", s.Name)
}

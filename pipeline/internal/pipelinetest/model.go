package pipelinetest

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/internal/llm/modeltest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/project"
)

// Scripted opens the project anew, with settings in an unusual place that choose a model which plays the script.
func (p *Fixture) Scripted(script ...modeltest.Turn) (*Fixture, *modeltest.Server) {
	p.T.Helper()
	server, config := modeltest.Start(p.T, modeltest.Chat{}, script...), filepath.Join(p.Home, "chosen.conf")
	storetest.Write(p.T, config, fmt.Sprintf("# hush\n[model]\nbackend = 'openai'\nname = 'm'\nbase_url = '%s/v1'\n", server.URL))
	w, err := pipeline.Open(project.Options{Root: p.Project.Root, Session: filepath.Join(p.Home, "session"), Config: config, Getenv: HomeAt(p.Home)})
	storetest.Must(p.T, err)
	return &Fixture{w, p.T, p.Home}, server
}

// LastOf returns the last element.
func LastOf[T any](all []T) T { return all[len(all)-1] }

// WithSettings opens the project anew with these settings.
func (p *Fixture) WithSettings(text string) *Fixture {
	p.T.Helper()
	storetest.Write(p.T, filepath.Join(p.Home, ".config/refine-tui/config.toml"), text)
	return p.At("root")
}

// NewVerifiedProject makes a project whose model plays the script.
func NewVerifiedProject(t *testing.T, script ...modeltest.Turn) (*Fixture, *modeltest.Server) {
	t.Helper()
	server := modeltest.Start(t, modeltest.Chat{}, script...)
	return New(t).WithSettings(fmt.Sprintf("[model]\nbackend = 'openai'\nname = 'm'\nbase_url = '%s/v1'\n", server.URL)), server
}

// VerdictOf returns a verifier's answer.
func VerdictOf(verdict, reason string) modeltest.Turn {
	return modeltest.Answer(fmt.Sprintf("```json\n{\"verdict\": %q, \"reason\": %q}\n```", verdict, reason))
}

// WantVerified checks what the verifier made of each of the run's proposals.
func (p *Fixture) WantVerified(ref model.RunRef, want ...model.VerifyOutcome) {
	p.T.Helper()
	var got []model.VerifyOutcome
	for _, item := range p.Judged(ref).Items {
		got = append(got, item.Verification.Outcome)
		if item.Verification.Outcome == model.Refuted && item.Verdict.Passed {
			p.T.Errorf("proposal %d is refuted, and passes", item.Index)
		}
	}
	if !slices.Equal(got, want) {
		p.T.Errorf("the verifications are %q, want %q", got, want)
	}
}

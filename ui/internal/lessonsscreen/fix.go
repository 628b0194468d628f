package lessonsscreen

import (
	"context"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/lessons"
	"github.com/refine-tui/refine-tui/pipeline/refine"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/keys"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
	"github.com/refine-tui/refine-tui/ui/internal/refining"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

func (s *Screen) fix(l model.Lesson) {
	work.Write(s.env.Queue, func() (lessons.Fix, error) {
		return s.services.Lessons.Fix(l.ID)
	}, func(fix lessons.Fix, err error) {
		if err != nil {
			s.env.Fail(err)
			return
		}
		if fix.Run.ID != "" {
			s.env.ShowRun(fix.Run)
		}
		switch {
		case fix.Copy != "":
			s.showText(fix)
		case fix.Advice != "":
			s.env.Warn(fix.Advice)
		}
	})
}

// showText shows a fix that no proposal may make, such as a hook.
func (s *Screen) showText(fix lessons.Fix) {
	lines := slices.Concat(
		pager.Paragraph(themes.Style{}, fix.Advice), []pager.Line{{}}, pager.Paragraph(s.env.Theme.Code, fix.Copy))
	screen.Read(s.env, "Text to copy", lines,
		keys.New(keys.Ordinary, "c", "copy the text", func() { s.env.Copy(fix.Copy) }).Hinted("copy"))
}

func (s *Screen) askModel(l model.Lesson) {
	refining.Start(s.env, "Asking the model", func(ctx context.Context, progress func(model.Progress)) (model.RunRef, error) {
		if _, err := s.services.Refiner.Backend(); err != nil {
			return model.RunRef{}, err // before a run is made that would stay empty
		}
		run, err := s.services.Lessons.Collect(l.ID)
		if err != nil {
			return run, err
		}
		return s.services.Refiner.Refine(ctx, refine.Request{Run: run}, progress)
	})
}

package review

import (
	"context"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin/disk"
)

// Keeping is what confirming changes on disk does, or undoing that, besides writing the Files of its Plan.
type Keeping struct {
	// Kept names the files that count as reviewed from then on, or for a rollback no longer.
	Kept []string
	// Unexplained names those to be put back whose change no agent's turn accounts for.
	Unexplained []string
	// Obstacles say why some are not put back, and what to do instead. Those go on waiting.
	Obstacles []string
}

// preparePutBack judges the changes on disk again, and plans keeping and putting back as was decided.
func (w *Writer) preparePutBack(p *prepared, onDisk *disk.Run) (err error) {
	if p.delivery, err = onDisk.Plan(origin.Confirmed{}); err != nil {
		return err
	}
	_, judged, err := w.judgeAgain(p)
	if err != nil {
		return err
	}
	if len(judged.Chosen(model.Rejected)) > 0 {
		onDisk.FindAuthors(context.Background())
	}

	var kept, back []apply.Proposal
	for _, item := range judged.Items {
		p.restsOn(item.File, item.Subject, item.Choice())
		write := toWrite(item)
		if item.Choice() == model.Accepted {
			kept = append(kept, write)
		} else if item.Choice() == model.Rejected {
			way := onDisk.PutBack(item.File)
			write.Change, write.Executable = way.Change, way.Executable
			if p.Keeping.admits(way, p.writer) {
				back = append(back, write)
			}
		}
	}
	p.restsOn(p.Keeping.Unexplained, p.Keeping.Obstacles)
	switch {
	case len(kept)+len(back) > 0:
		p.Later = len(judged.Chosen(model.Later))
	case len(p.Keeping.Obstacles) > 0:
		return model.Refuse("%s", strings.Join(p.Keeping.Obstacles, ". "))
	default:
		return model.Refuse("every change is left for later, so there is nothing to confirm")
	}
	p.steps, err = p.writer.PlanPutBack(back, kept)
	return err
}

// admits notes what a person must know of a put-back, and reports whether it can be made.
func (k *Keeping) admits(way disk.PutBack, writer *apply.Writer) bool {
	if way.Obstacle == "" { // one file that cannot be written must not hold up the others
		alone := []apply.Proposal{{Change: way.Change, Executable: way.Executable}}
		if _, err := writer.PlanPutBack(alone, nil); err != nil {
			way.Obstacle = err.Error()
		}
	}
	switch obstacle := Mask(way.Obstacle); {
	case obstacle != "" && !slices.Contains(k.Obstacles, obstacle):
		k.Obstacles = append(k.Obstacles, obstacle)
	case obstacle == "" && way.Unexplained:
		k.Unexplained = append(k.Unexplained, Mask(way.Path))
	}
	return way.Obstacle == ""
}

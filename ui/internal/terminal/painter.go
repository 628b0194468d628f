package terminal

import (
	"context"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/refine-tui/refine-tui/ui/internal/draw"
)

// frameTime is how long a painted frame stays at least. Frames that are replaced meanwhile are never painted.
const frameTime = 8 * time.Millisecond

// Frame is a whole screen.
type Frame struct {
	Rows []string
	// Painted is called, by Settle, if the frame has gone to the terminal. It may be nil.
	Painted func()
}

// Painter sends frames to the terminal without holding up the event loop, and tells which of them got there.
type Painter struct {
	due chan struct{}

	// writing guards the terminal and what we know to be on it. It is taken before mu.
	writing  sync.Mutex
	out      io.Writer
	onScreen []string

	mu      sync.Mutex
	latest  Frame
	painted []func()
}

// NewPainter returns a painter that has no terminal yet.
func NewPainter() *Painter { return &Painter{due: make(chan struct{}, 1)} }

// Attach paints on out from now on, starting afresh. With nil, nothing is painted.
func (p *Painter) Attach(out io.Writer) {
	p.writing.Lock()
	defer p.writing.Unlock()
	p.out, p.onScreen = out, nil
	p.wake()
}

// Show makes a frame the next to be painted.
func (p *Painter) Show(f Frame) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.latest = f
	p.wake()
}

func (p *Painter) wake() {
	select {
	case p.due <- struct{}{}:
	default:
	}
}

// Run paints until ctx ends. It calls unsettled whenever there is something for Settle to do.
func (p *Painter) Run(ctx context.Context, unsettled func()) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-p.due:
		}
		wrote, reported := p.Paint()
		if reported {
			go unsettled()
		}
		if wrote {
			time.Sleep(frameTime)
		}
	}
}

// Paint sends the rows of the latest frame that differ from the screen's. It says whether there were any,
// and whether the frame wanted to hear of it.
func (p *Painter) Paint() (wrote, reported bool) {
	p.writing.Lock()
	defer p.writing.Unlock()
	if p.out == nil {
		return false, false
	}
	// The frame is reported before it is written, so that no key which answers it can come first.
	p.mu.Lock()
	rows := p.latest.Rows
	reported = p.latest.Painted != nil
	if reported {
		p.painted = append(p.painted, p.latest.Painted)
		p.latest.Painted = nil
	}
	p.mu.Unlock()

	var output strings.Builder
	if len(rows) != len(p.onScreen) {
		output.WriteString(ansi.EraseEntireScreen)
	}
	for i, row := range rows {
		if len(rows) != len(p.onScreen) || row != p.onScreen[i] {
			output.WriteString(ansi.CursorPosition(1, i+1) + ansi.EraseEntireLine + draw.Anchored(row))
		}
	}
	p.onScreen = rows
	if output.Len() > 0 {
		_, _ = io.WriteString(p.out, output.String()) // a terminal that is gone ends the console by its hang-up
	}
	return output.Len() > 0, reported
}

// Refresh has the next frame painted whole, as it must be after a resize.
func (p *Painter) Refresh() {
	p.writing.Lock()
	defer p.writing.Unlock()
	p.onScreen = nil
}

// Settle tells the frames that have been painted. Only the event loop may call it.
func (p *Painter) Settle() {
	p.mu.Lock()
	painted := p.painted
	p.painted = nil
	p.mu.Unlock()
	for _, tell := range painted {
		tell()
	}
}

// Write sends an escape sequence to the terminal between two frames.
func (p *Painter) Write(sequence []byte) (int, error) {
	p.writing.Lock()
	defer p.writing.Unlock()
	if p.out == nil {
		return 0, io.ErrClosedPipe
	}
	return p.out.Write(sequence)
}

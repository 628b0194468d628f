package index

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
	"github.com/refine-tui/refine-tui/pipeline/internal/watch"
)

const (
	pace       = 100 * time.Millisecond
	screenful  = 100
	maxSkipped = 1000
)

// follower is the one goroutine that writes an Index.
type follower struct {
	*Index
	finder  *transcript.Finder
	ed      *edition
	sources map[string]*source
	// rotated holds the new names of logs that were renamed while we read them.
	rotated   []string
	watched   atomic.Pointer[[]string]
	announced time.Time
}

// Open returns at once, and indexes and follows the logs until ctx ends.
func Open(ctx context.Context, finder *transcript.Finder) *Index {
	f := newFollower(finder)
	go f.run(ctx)
	return f.Index
}

func newFollower(finder *transcript.Finder) *follower {
	f := &follower{Index: &Index{changes: make(chan struct{}, 1)}, finder: finder, announced: time.Now()}
	f.startOver()
	return f
}

func (f *follower) startOver() {
	f.ed, f.sources = &edition{shapeIDs: map[shape]uint32{}}, map[string]*source{}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.current = f.ed
}

func (f *follower) run(ctx context.Context) {
	defer close(f.changes)
	f.catchUp(ctx)
	watcher := watch.Start(ctx, func() []string { return *f.watched.Load() })
	for {
		select {
		case <-ctx.Done():
			return
		case <-watcher.Changes():
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Until(f.announced.Add(pace))):
		}
		if before := *f.watched.Load(); f.catchUp(ctx) && !slices.Equal(before, *f.watched.Load()) {
			watcher.Refresh()
		}
	}
}

func (f *follower) announce() {
	f.announced = time.Now()
	select {
	case f.changes <- struct{}{}:
	default:
	}
}

func (f *follower) report(change func(*Progress)) {
	f.ed.mu.Lock()
	defer f.ed.mu.Unlock()
	change(&f.ed.progress)
}

// catchUp brings the index up to date with the disk, and reports whether it got to the end.
func (f *follower) catchUp(ctx context.Context) bool {
	found := f.find()
	watched := slices.Concat(found.Looked, found.Folders, f.rotated)
	f.watched.Store(&watched)

	before, old := f.ed.progress, f.ed
	// Which turn owns a repeated call depends on every file, so when one loses lines all are read again.
	if !f.onlyGrew(found.Files) {
		f.startOver()
	}
	count := f.ed.count
	var total, read int64
	var due []*source
	for _, file := range found.Files {
		src := f.sourceFor(file)
		total += file.Info.Size()
		if src.isBehind(file.Info) {
			due = append(due, src)
			read += min(src.reading.From.Offset, file.Info.Size())
		} else {
			read += file.Info.Size()
		}
	}
	f.report(func(p *Progress) {
		const tooQuickToShow = 8 << 20 // bytes that are not worth a progress bar
		p.Read, p.Total, p.Files, p.Looked = read, total, len(found.Files), found.Looked
		p.Done = p.Done && total-read < tooQuickToShow
	})
	for _, src := range due {
		src.problem = f.read(ctx, src)
		if ctx.Err() != nil {
			return false
		}
	}

	var problems []string
	for _, err := range found.Problems {
		problems = append(problems, err.Error())
	}
	for _, src := range f.ed.sources {
		if src.problem != nil {
			problems = append(problems, fmt.Sprintf("%s: %v", src.path, src.problem))
		}
	}
	f.report(func(p *Progress) { p.Read, p.Done, p.Problems = p.Total, true, problems })
	sameLines := f.ed == old && f.ed.count == count && f.ed.progress.Skipped == before.Skipped
	sameFiles := before.Files == len(found.Files) && slices.Equal(before.Problems, problems)
	if !before.Done || !sameLines || !sameFiles {
		f.announce()
	}
	return true
}

// find finds the logs. One that has been renamed within its folder is kept, under its new name.
func (f *follower) find() transcript.Found {
	found := f.finder.Find()
	now := map[string]os.FileInfo{}
	for _, file := range found.Files {
		now[file.Path] = file.Info
	}
	for path, src := range f.sources {
		if info, ok := now[path]; src.info == nil || ok && os.SameFile(src.info, info) {
			continue
		}
		entries, _ := os.ReadDir(filepath.Dir(path)) // the folder may have gone too
		for _, e := range entries {
			renamed := filepath.Join(filepath.Dir(path), e.Name())
			if info, err := e.Info(); err == nil && src.hasOnlyGrown(renamed, info) && !slices.Contains(f.rotated, renamed) {
				f.rotated = append(f.rotated, renamed)
			}
		}
	}
	kept := slices.DeleteFunc(transcript.In(f.rotated).Find().Files, func(file transcript.File) bool { return now[file.Path] != nil })
	found.Files = append(kept, found.Files...)
	return found
}

func (f *follower) onlyGrew(files []transcript.File) bool {
	intact := 0
	for _, file := range files {
		src := f.sources[file.Path]
		if src != nil && (src.info == nil || src.info.Size() == 0 || !src.isBehind(file.Info) ||
			src.hasOnlyGrown(file.Path, file.Info)) {
			intact++
		}
	}
	return intact == len(f.sources)
}

func (f *follower) sourceFor(file transcript.File) *source {
	src := f.sources[file.Path]
	if src == nil {
		src = &source{id: uint32(len(f.sources)), path: file.Path, lastAt: file.Modified.UnixMicro(), reading: transcript.Reading{File: file.Path}}
		f.sources[file.Path] = src
		f.ed.mu.Lock()
		defer f.ed.mu.Unlock()
		f.ed.sources = append(f.ed.sources, src)
	}
	return src
}

// read indexes what is new in a log. The turns at its end may have grown, so they are read again.
func (f *follower) read(ctx context.Context, src *source) error {
	text, size, err := src.openToIndex()
	if err != nil {
		return err
	}
	defer text.Close()

	ed, from := f.ed, src.reading.From
	// The old tail stays until its first replacement is ready, so that the last rows do not flicker.
	oldTail, firstID := src.tail, ed.count
	retire := func() {
		ed.mu.Lock()
		defer ed.mu.Unlock()
		ed.retired = append(ed.retired, oldTail...)
		ed.progress.Turns -= len(oldTail)
		oldTail = nil
	}
	f.forgetTorn(src)
	src.reading.Skip = func(l model.SkippedLine) { f.skip(src, l) }
	base, count := ed.progress.Read, 0
	unread := io.NewSectionReader(text, from.Offset, size-from.Offset)
	err = src.reading.Read(cancellable{ctx, unread}, unread.Size(), func(s *transcript.Span) bool {
		if oldTail != nil {
			f.searching.Lock() // no search comes between the two
			defer f.searching.Unlock()
			retire()
		}
		src.setHeader(header{src.reading.Thread, src.reading.Parent, src.reading.Cwd, src.reading.Delegated})
		ed.add(src, s)
		count++
		if ed.count == screenful || count%64 == 1 && time.Since(f.announced) >= pace {
			f.report(func(p *Progress) { p.Read = base + src.onDisk(s.End-from.Offset, size) })
			f.announce()
		}
		return true
	})
	retire()
	f.report(func(p *Progress) { p.Read = base + src.onDisk(size-from.Offset, size) })
	src.tail = nil
	for id := firstID; id < ed.count; id++ {
		if ed.entry(id).start >= src.reading.From.Offset {
			src.tail = append(src.tail, id)
		}
	}
	src.ending = endingOf(text, size)
	if err == nil && src.reading.IsNoLog() {
		return transcript.ErrNoLog
	}
	return cmp.Or(err, src.spoolErr)
}

func (f *follower) skip(src *source, l model.SkippedLine) {
	if l.Line <= src.lastSkipped {
		return
	}
	src.lastSkipped = l.Line
	f.ed.mu.Lock()
	defer f.ed.mu.Unlock()
	f.ed.progress.Skipped++
	if len(f.ed.skipped) < maxSkipped {
		l.Reason = scrub.Cut(l.Reason, 200)
		f.ed.skipped = append(f.ed.skipped, l)
	}
}

// forgetTorn takes back the skipping of a last line that was still being written.
func (f *follower) forgetTorn(src *source) {
	torn := src.reading.Unended
	if torn == 0 || src.lastSkipped != torn {
		return
	}
	src.lastSkipped--
	f.ed.mu.Lock()
	defer f.ed.mu.Unlock()
	f.ed.progress.Skipped--
	f.ed.skipped = slices.DeleteFunc(f.ed.skipped, func(l model.SkippedLine) bool { return l.File == src.path && l.Line == torn })
}

// cancellable is a reader that fails once its context has ended.
type cancellable struct {
	ctx context.Context
	io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.Reader.Read(p)
}

package git

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"

	"github.com/refine-tui/refine-tui/pipeline/internal/forge"
	"github.com/refine-tui/refine-tui/pipeline/internal/git"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// keptPull is a pull request with each file that the gate reads of it, so that the console needs no network.
type keptPull struct {
	Version int         `json:"version"`
	Offer   forge.Offer `json:"offer"`
	// Blobs are bytes, because a JSON string cannot hold those of every file. Large has those past the size limit.
	Blobs map[string][]byte `json:"blobs"`
	Large map[string]bool   `json:"large,omitempty"`
}

func (k keptPull) blob(id string) git.Blob {
	if k.Large[id] {
		return git.Blob{Err: git.OverLimit(store.MaxFile)}
	}
	text, kept := k.Blobs[id]
	if !kept {
		return git.Blob{Err: errors.New("it was not fetched; run refine-tui review --pr again")}
	}
	return git.Blob{Text: string(text)}
}

func changesOf(o forge.Offer, blob func(id string) git.Blob) *Changes {
	title := fmt.Sprintf("%s at %.7s, “%s”", o.Pull, o.Head.ID, o.Title)
	changes := newChanges(title, git.FilesOf(o.Base.Files, blob), git.FilesOf(o.Head.Files, blob))
	changes.Offer = &o
	changes.author = func(string) string { return fmt.Sprintf("%s offers it in pull request %d.", o.Author, o.Number) }
	return changes
}

// singleCalls is how many files are asked for one by one before whole archives are the quicker way.
const singleCalls = 12

// fetcher gets the files of a pull request, from the clone where that has them.
type fetcher struct {
	env   settings.Env
	local func(id string) git.Blob

	mu       sync.Mutex
	kept     keptPull
	calls    int
	archived map[string]string
	err      error
}

func fetch(ctx context.Context, pull forge.Pull, c clone, env settings.Env) (keptPull, error) {
	offer, err := pull.Fetch(ctx, env)
	if err != nil {
		return keptPull{}, err
	}
	f := &fetcher{env: env, local: c.Objects(), archived: map[string]string{}}
	f.kept = keptPull{store.Version, offer, map[string][]byte{}, map[string]bool{}}
	changes := changesOf(offer, func(id string) git.Blob { return f.blob(ctx, id) })
	changes.Judge(changes.Names) // only the gate knows which files it needs
	return f.kept, f.err
}

func (f *fetcher) blob(ctx context.Context, id string) git.Blob {
	f.mu.Lock()
	defer f.mu.Unlock()
	if _, kept := f.kept.Blobs[id]; !kept && f.err == nil {
		var text string
		if text, f.err = f.get(ctx, id); len(text) > store.MaxFile {
			text, f.kept.Large[id] = "", true
		}
		f.kept.Blobs[id] = []byte(text)
	}
	return f.kept.blob(id)
}

func (f *fetcher) get(ctx context.Context, id string) (string, error) {
	if text, found := f.archived[id]; found {
		return text, nil
	}
	if local := f.local(id); local.Err == nil {
		return local.Text, nil
	}
	offer := f.kept.Offer
	f.calls++
	if commit, due := map[int]forge.Commit{singleCalls: offer.Head, 2 * singleCalls: offer.Base}[f.calls]; due {
		blobs, _ := offer.Blobs(ctx, f.env, commit) // what an archive does not bring is still asked for by itself
		maps.Copy(f.archived, blobs)
	}
	return offer.Blob(ctx, f.env, id)
}

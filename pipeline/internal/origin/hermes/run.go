package hermes

import (
	"path/filepath"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// recordOnly warns that a proposal rests on nothing but Hermes's request for it.
const recordOnly model.Rule = "record-only"

// recordRun is the run of one record. Its folder is a cache, made from the record and the skills when somebody looks.
type recordRun struct {
	origin.Folder
	queue  *Origin
	name   string
	skills Skills
	// files is the folder as Update last found that it should be.
	files Files
}

func (r *recordRun) Base() (origin.Base, error) { return r.Onto, r.queue.fault }

func (*recordRun) Rules() origin.Rules {
	return origin.Rules{AllOrNone: true, Warning: model.Finding{Rule: recordOnly, Detail: "Hermes's record cites nothing else"}}
}

func (r *recordRun) Lags() bool {
	if r.queue.readOnly {
		return false
	}
	copied, queued := r.Source(), r.queue.Path(r.name)
	return copied == "" || !store.IsAbsent(queued) && store.HashAt(queued) != copied
}

func (r *recordRun) Update(written origin.Written) (update func() error, err error) {
	if run.CheckID(r.Ref.ID) != nil {
		return nil, nil //nolint:nilerr // judging the run names the id
	}
	if r.files, err = r.wanted(written); err != nil || len(r.files.Stale(r.Ref)) == 0 {
		return nil, err
	}
	return func() error { return r.files.Write(r.Ref) }, nil
}

// wanted returns what the folder should hold.
func (r *recordRun) wanted(written origin.Written) (Files, error) {
	if !written.At.IsZero() {
		kept, err := loadKept(r.Own)
		if err != nil || written.State != model.RunRolledBack {
			return kept.Files, err
		}
		return filesOf(r.Ref, r.skills, Parse(kept.Files.Record(), written.At)), nil
	}
	record, queued := r.queue.Read(r.name)
	if !queued {
		return nil, r.hasLeft()
	}
	if id := r.queue.runOfRecord(r.name); id != r.Ref.ID {
		return nil, model.Refuse("the record has changed, and is now run %s", id)
	}
	if earlier := recordOf(r.Ref); record.Arriving() && earlier.Text != "" {
		record = Parse(earlier.Text, run.ReadEvidence(r.Ref).CreatedAt)
	}
	return filesOf(r.Ref, r.skills, record), nil
}

func (r *recordRun) hasLeft() error {
	return model.Refuse("record %s has left Hermes's queue: it was approved or discarded there", r.name)
}

// Proposal is known by its record and its target's name, since its file is made again whenever the target changes.
func (r *recordRun) Proposal(file string) origin.Proposal {
	p := r.Folder.Proposal(file)
	target := p.Proposal.TargetPath
	p.Hash, p.Refusal = model.HashOf(string(r.Source())+target), refusalsOf(r.Ref)[target]
	p.Replay = func(on model.Content) (model.Content, bool) { return r.skills.Result(recordOf(r.Ref), target, on) }
	return p
}

func (r *recordRun) ProposalHash(file string) model.Hash { return r.Proposal(file).Hash }

// Revisions follow their proposals, which are numbered anew when a record has more or fewer files to change.
func (r *recordRun) Revisions() (run.Revisions, error) {
	revisions, err := r.Own.Revisions()
	if len(revisions) == 0 {
		return nil, err
	}
	files, _ := run.ProposalFiles(r.Ref) // judging the run says why they cannot be listed
	for _, file := range files {
		hash := r.ProposalHash(file)
		for i := range revisions {
			if revisions[i].Proposal == hash {
				revisions[i].File = file
			}
		}
	}
	return revisions, err
}

func (r *recordRun) Source() model.Hash { return store.HashAt(filepath.Join(r.Ref.Dir, recordFile)) }

func (r *recordRun) Summary() string { return recordOf(r.Ref).Title() }

// Account stands in place of the record's JSON, most of which the change itself shows.
func (r *recordRun) Account() string { return recordOf(r.Ref).Account(run.CreatedAt(r.Ref)) }

package propose

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/patch"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// MaxAnswer is the size limit of an answer.
const MaxAnswer = 64 << 20

// maxFaults bounds the faults that are named at once.
const maxFaults = 10

// Answer is a valid set of proposals.
type Answer struct {
	Proposals []model.Proposal
	// Remarks are a retrospective's words to the others in a room.
	Remarks string
}

// Parse reads the object {"proposals": […]}, which may stand in a code fence or amid prose. It judges form, not policy.
func Parse(text string) (Answer, error) {
	if len(text) > MaxAnswer {
		return Answer{}, errors.New("it is over the limit of 64 MiB")
	}
	object, err := findObject(store.Decode(text))
	if err != nil {
		return Answer{}, err
	}
	list := gjson.Get(object, "proposals")
	if !list.IsArray() {
		return Answer{}, errors.New(`"proposals" must be a list; write [] for none`)
	}
	if n := list.Get("#").Int(); n > run.MaxProposals {
		return Answer{}, fmt.Errorf("it has %d proposals, over the limit of 10,000", n)
	}

	answer := Answer{Remarks: gjson.Get(object, "remarks").Str}
	var faults []error
	for i, entry := range list.Array() {
		p, err := parseProposal(entry.Raw)
		answer.Proposals = append(answer.Proposals, p)
		if err != nil && len(faults) < maxFaults {
			faults = append(faults, fmt.Errorf("proposal %d: %w", i, err))
		}
	}
	return answer, errors.Join(faults...)
}

var objectStart = regexp.MustCompile(`\{\s*"`)

// findObject never guesses: two different sets are an error, and so is a broken set that no whole one follows.
func findObject(text string) (string, error) {
	found, fault := "", errors.New(`it holds no JSON object {"proposals": […]}`)
	for {
		at := objectStart.FindStringIndex(text)
		if at == nil {
			return found, fault
		}
		text = text[at[0]:]
		var object json.RawMessage
		err := json.NewDecoder(strings.NewReader(text)).Decode(&object)
		end := len(object)
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			end = max(int(syntax.Offset)-1, 1)
		} else if err != nil {
			end, err = len(text), store.ErrCutShort
		}

		switch {
		case err != nil && strings.Contains(text[:end], `"proposals"`):
			fault = fmt.Errorf("line %d of its JSON is not valid: %w", 1+strings.Count(text[:end], "\n"), err)
		case err != nil || !gjson.Get(text[:end], "proposals").Exists():
		case found != "" && gjson.Get(found, "proposals|@ugly").Raw != gjson.Get(text[:end], "proposals|@ugly").Raw:
			return "", errors.New("it holds two different sets of proposals; give exactly one")
		default:
			found, fault = text[:end], nil
		}
		text = text[end:]
	}
}

func parseProposal(raw string) (model.Proposal, error) {
	var p model.Proposal
	if err := store.ParseJSON(raw, &p); err != nil {
		return p, err
	}
	if len(store.Indented(p)) > store.MaxFile {
		return p, errors.New("it is over the limit of 8 MiB")
	}
	for _, field := range [][2]string{{"targetPath", p.TargetPath}, {"diff", p.Diff}, {"justification", p.Justification}} {
		if strings.TrimSpace(field[1]) == "" {
			return p, fmt.Errorf("it has no %s", field[0])
		}
	}
	if len(p.Evidence) == 0 {
		return p, errors.New("it cites no evidence")
	}
	for _, c := range p.Evidence {
		if c.Source == "" || c.Locator == "" {
			return p, errors.New("each citation needs a source and a locator")
		}
	}
	return p, nil
}

// check says what a model should mend in its answer. It never asks the gate, whose objections would teach the model to
// get round it. On the last try a diff that does not apply is let through, for the gate to refuse.
func (s Scope) check(text string, last bool) error {
	answer, err := Parse(text)
	if err != nil || last {
		return err
	}
	var faults []error
	for i, p := range answer.Proposals {
		if err := s.tryDiff(p); err != nil && len(faults) < maxFaults {
			faults = append(faults, fmt.Errorf("proposal %d: its diff does not apply: %s", i, scrub.Cut(err.Error(), 2*noteChars)))
		}
	}
	return errors.Join(faults...)
}

// tryDiff passes over a target that the model may not read: the cause could quote it.
func (s Scope) tryDiff(p model.Proposal) error {
	target, outOfScope := s.surfaceFile(p.TargetPath)
	if outOfScope != nil {
		return nil //nolint:nilerr // that is for the gate to say, and to the reviewer
	}
	before, err := store.Read(target.Path, store.MaxFile)
	if err == nil {
		_, err = patch.Apply(before, p.TargetPath, p.Diff)
	}
	return store.Cause(err)
}

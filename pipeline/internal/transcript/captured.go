package transcript

import (
	"bytes"
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/shmobster"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/jsonline"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
)

// opensLikeRecord reports whether a line's first key is one that only the capture format opens with.
// Such a line is a whole turn or nothing, so leaving it out changes no other turn.
func opensLikeRecord(line []byte) bool {
	rest, ok := bytes.CutPrefix(line, []byte(`{"`))
	if !ok {
		return false
	}
	key, _, _ := bytes.Cut(rest, []byte(`"`))
	switch string(key) {
	case "ts", "v", "answer", "channel":
		return true
	}
	return false
}

// record reads a turn in the capture format.
func (r *reader) record(v jsonline.Value) (logline.Entry, error) {
	steps := v.Get("steps")
	switch {
	case !steps.IsArray() && !v.Get("request").IsString():
		return logline.Entry{}, errors.New("not a line of any known log format")
	case steps.Exists() && !steps.IsArray():
		return logline.Entry{}, errors.New("steps is not a list")
	}
	t := &model.Turn{
		At: logline.TimeOf(v.Get("ts")), Host: cmp.Or(r.Name(v.Get("host")), shmobster.ID),
		Channel: r.Name(v.Get("channel")), User: r.Name(v.Get("user")), Thread: v.Get("thread_ts").Text(),
		Request: r.TextAt(logline.Brief, v.Get("request")), Answer: r.TextAt(logline.Full, v.Get("answer")),
	}
	t.Channel = cmp.Or(t.Channel, t.Host)
	for key, value := range v.Members() {
		r.addition(t, key, value)
	}
	for skill := range v.Get("skills").Items() {
		t.Skills = append(t.Skills, skill.Text())
	}
	count := 0
	for range steps.Items() {
		count++
	}
	t.Steps = make([]model.Step, 0, count)
	troubled := false
	for step := range steps.Items() {
		t.Steps = append(t.Steps, r.recordedStep(step, &troubled))
	}
	if r.Detail == logline.Full {
		t.Extra = r.otherFields(v)
	}
	return logline.Entry{Host: t.Host, At: t.At, Record: t}, nil
}

// recordedStep reads a step. Until one has gone wrong, which troubled keeps track of, no lesson needs its command.
func (r *reader) recordedStep(v jsonline.Value, troubled *bool) model.Step {
	step := model.Step{Tool: r.Name(v.Get("tool"))}
	disposition, result := model.Disposition(r.Name(v.Get("disposition"))), v.Get("result")
	if disposition == model.Ran && bytes.HasPrefix(result.Bytes(), []byte("REFUSED by the classifier")) {
		disposition = model.Parked
	}
	*troubled = *troubled || disposition.IsProblem()
	if args := v.Get("args"); r.Detail >= logline.Brief || *troubled || logline.IsLoadSkill(step.Tool) || r.Tools[step.Tool] == logline.StartsAgent {
		if step = r.Call(step.Tool, args); r.Detail == logline.Full && args.IsString() {
			step.Args = args.Text()
		}
	}
	if !logline.IsLoadSkill(step.Tool) || disposition == model.Unknown {
		step.Skill = "" // a record says so itself if another tool loaded one
	}
	step.Disposition = cmp.Or(disposition, model.Unknown)
	step.Words, step.Skill = v.Get("words").Text(), cmp.Or(v.Get("skill").Text(), step.Skill)
	if disposition.IsProblem() {
		step.Skill = ""
	}
	if r.Detail == logline.Full || disposition.IsProblem() {
		step.Result = result.Text()
	}
	return step
}

// addition reads a member that we add to shmobster's format, and reports whether it is one.
// A member of the same name and another shape is the user's own.
func (r *reader) addition(t *model.Turn, key, value jsonline.Value) bool {
	switch name := key.Bytes(); {
	case string(name) == "remarks":
		t.Remarks = remarksIn(value)
		return t.Remarks != nil
	case string(name) == "notes" && r.Detail == logline.Full:
		t.Notes = remarksIn(value)
		return t.Notes != nil
	case string(name) == "session" && value.IsString():
		t.Session = r.Name(value)
	case string(name) == "cwd" && value.IsString():
		t.Cwd = r.Name(value)
	case string(name) == "api_error" && value.IsString():
		t.Error = value.Text()
	case string(name) == "relayed" && value.IsTrue():
		t.Relayed = true
	case string(name) == "undone" && value.IsTrue():
		t.Undone = true
	default:
		return false
	}
	return true
}

func remarksIn(list jsonline.Value) (remarks []model.Remark) {
	for item := range list.Items() {
		if text := item.Get("text"); text.IsString() {
			after, _ := strconv.Atoi(item.Get("after").Text()) // without it, it comes first
			remarks = append(remarks, model.Remark{Text: text.Text(), After: after})
		}
	}
	return remarks
}

func (r *reader) otherFields(v jsonline.Value) string {
	var fields []string
	for key, value := range v.Members() {
		switch string(key.Bytes()) {
		case "v", "ts", "host", "channel", "user", "thread_ts", "request", "steps", "answer", "skills", "file", "line", "lessons":
		default:
			if !r.addition(new(model.Turn), key, value) {
				fields = append(fields, string(key.Raw())+":"+string(value.Raw()))
			}
		}
	}
	if fields == nil {
		return ""
	}
	return "{" + strings.Join(fields, ",") + "}"
}

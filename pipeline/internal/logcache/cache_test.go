package logcache

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/lesson"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/query"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(err error) { must(0, err) }

func line(id int, role, content string) string {
	return fmt.Sprintf(`{"parentUuid":null,"cwd":"/src","sessionId":"s%d","type":%q,"message":{"role":%[2]q,"content":%s},`+
		`"uuid":"u%d","timestamp":"2026-03-01T10:%02d:%02d.000Z"}`+"\n", id/40, role, content, id, id/60%60, id%60)
}

func call(id int, tool, input string) string {
	return line(id, "assistant", fmt.Sprintf(`[{"type":"tool_use","id":"t%d","name":%q,"input":%s}]`, id, tool, input))
}

func result(id, of int, text string) string {
	return line(id, "user", fmt.Sprintf(`[{"type":"tool_result","tool_use_id":"t%d","content":%q,"is_error":%t}]`, of, text, text != "ok"))
}

func missingFile(id int, path string) string {
	return line(id, "user", `"open it"`) + call(id+1, "Read", `{"file_path":"`+path+`"}`) + result(id+2, id+1, "File does not exist.")
}

// world is two logs and a cache, to which things happen at random.
type world struct {
	*rand.Rand
	cache *Cache
	paths []string
	// texts is what each log will hold once all is written, which happens in pieces that need not be lines.
	texts   [2]string
	written [2]int
	ids     int
	calls   []int
}

func (w *world) pick(from ...string) string { return from[w.IntN(len(from))] }

func (w *world) nextLine() string {
	w.ids++
	switch n := w.IntN(30); {
	case n < 2:
		return fmt.Sprintf(`{"type":"queue-operation","operation":%q,"sessionId":"s","content":"no, use make"}`+"\n", w.pick("enqueue", "enqueue", "remove"))
	case n < 8:
		return line(w.ids, "user", w.pick(`"fix the build"`, `"no, use make"`))
	case n < 17 || len(w.calls) == 0:
		w.calls = append(w.calls, w.ids)
		return call(w.ids, w.pick("Read", "Read", "Bash", "Skill"), w.pick(`{"file_path":"/src/a.yml"}`, `{"command":"make x"}`, `{"skill":"tidy"}`))
	case n < 27: // often late, and sometimes twice
		of := w.calls[len(w.calls)-1-w.IntN(min(2, len(w.calls)))]
		return result(w.ids, of, w.pick("ok", "File does not exist.", "Exit code 2\nmake: *** No rule to make target 'x'.  Stop."))
	case n < 29:
		return w.pick("not JSON\n", "{\"type\":\n", "\n")
	}
	return `{"ts":"2026-03-01T10:00:00+02:00","channel":"C","request":"build","steps":[{"tool":"Bash","disposition":"failed"}]}` + "\n"
}

func (w *world) changeLog() {
	i := w.IntN(2)
	path := w.paths[i]
	switch w.IntN(12) {
	case 0: // a fork of the other
		w.texts[i] = w.texts[1-i][:w.written[1-i]]
		w.written[i] = len(w.texts[i])
	case 1: // truncated
		w.written[i] = w.IntN(w.written[i] + 1)
	case 2, 3: // rewritten at the same length, and perhaps grown
		w.texts[i] = strings.Replace(w.texts[i], `"Read"`, `"Edit"`, 1)
		w.written[i] = min(w.written[i]+w.IntN(2)*500, len(w.texts[i]))
	case 4: // replaced
		check(os.Remove(path))
	default:
		for range w.IntN(12) {
			w.texts[i] += w.nextLine()
		}
		w.written[i] = max(w.written[i], len(w.texts[i])-w.IntN(2)*w.IntN(300))
	}
	check(os.WriteFile(path, []byte(w.texts[i][:w.written[i]]), 0o600))
	w.ids++
	check(os.Chtimes(path, time.Time{}, time.Unix(int64(w.ids), 0))) // so that ageing an index is fair
}

func (w *world) changeIndex() {
	name, path := w.pick("outlines", string(marks), string(observations)), w.paths[w.IntN(2)]
	s := w.cache.open(name)
	defer s.close()
	e := decode(s.get(path))
	if e == nil {
		return
	}
	file := filepath.Join(w.cache.dir, name+w.pick(".keys", ".values"))
	switch text := must(os.ReadFile(file)); w.IntN(8) {
	case 0:
		text[len(text)-1-w.IntN(min(len(text), 80))] ^= 1 << w.IntN(8)
		check(os.WriteFile(file, text, 0o600))
	case 1:
		check(os.Truncate(file, int64(w.IntN(len(text)))))
	case 2: // another build, which saw no turns
		s.format[0]++
		s.put(path, (&entry{Log: fingerprint{stamp: e.Log.stamp}}).encode()...)
	default:
		e.Log.Fresh = false
		s.put(path, e.encode()...)
	}
}

type scan func([]string, query.Query, logline.Detail, func(model.Turn) bool) transcript.Report

func describe(scan scan, paths []string, filter string, detail logline.Detail) string {
	var b strings.Builder
	report := scan(paths, must(query.Parse(filter, time.Now())), detail, func(t model.Turn) bool {
		fmt.Fprintln(&b, t.TurnRef, t.LastLine, t.At.Format(time.RFC3339Nano), t.Host, t.Channel, t.Thread, t.Session, t.Skills)
		for _, s := range t.Steps {
			fmt.Fprintln(&b, " ", s.Line, s.Tool, s.Disposition, s.Skill)
		}
		if detail == logline.Full {
			fmt.Fprintln(&b, t.Request, t.Steps, t.Answer, t.Remarks, t.Lessons)
		}
		return true
	})
	return fmt.Sprintln(b.String(), report)
}

func observedIn(c *Cache, paths ...string) string {
	all, problems := c.Observations(context.Background(), paths, nil)
	text := fmt.Sprintln(problems)
	for _, o := range all.Observed {
		text += fmt.Sprintln(*o)
	}
	for _, f := range all.Rank() {
		text += fmt.Sprintln(all.SessionsThatTried(f))
	}
	return text
}

func TestNothingThatHappensToALogOrItsIndexChangesAnAnswer(t *testing.T) {
	for seed := range uint64(8) {
		dir := t.TempDir()
		w := &world{Rand: rand.New(rand.NewPCG(seed, 0)), cache: New(filepath.Join(dir, "cache"))}
		for _, name := range []string{"a.jsonl", "b.jsonl"} {
			w.paths = append(w.paths, filepath.Join(dir, name))
			check(os.WriteFile(filepath.Join(dir, name), nil, 0o600))
		}
		if seed == 0 { // a file is in the folder's place, which stops root too
			check(os.WriteFile(w.cache.dir, nil, 0o600))
		}
		for step := range 40 {
			w.changeIndex()
			w.changeLog()
			filter := w.pick("", "is:failed", "-is:failed", "tool:read", "skill:tidy", "is:unknown", "build", "is:problem -make",
				"is:lesson", "is:lesson", "-is:lesson make")
			detail := []logline.Detail{logline.Outline, logline.Full}[w.IntN(2)]
			want := describe(transcript.Scan, w.paths, filter, detail) + observedIn(New(""), w.paths...)
			var both sync.WaitGroup
			for range 1 + w.IntN(2) {
				both.Go(func() {
					c := New(w.cache.dir) // shares only the folder, as another process would
					if got := describe(c.Scan, w.paths, filter, detail) + observedIn(c, w.paths...); got != want {
						t.Errorf("seed %d, step %d, filter %q: got\n%s\nwant\n%s", seed, step, filter, got, want)
					}
				})
			}
			both.Wait()
			if t.Failed() {
				return
			}
		}
	}
}

func TestOnlyWhatWasAppendedIsParsed(t *testing.T) {
	dir := t.TempDir()
	path, text := filepath.Join(dir, "log.jsonl"), ""
	var read []int64
	p := pass{advance: func(n int64) { read = append(read, n) }}
	for turn := range 3 {
		before := len(text)
		text += missingFile(turn*6, "/src/a.yml") + missingFile(turn*6+3, "/src/b.yml")
		check(os.WriteFile(path, []byte(text), 0o600))
		read = nil
		s := New(dir).open(p.shelf())
		must(p.index(context.Background(), s, path))
		s.close()
		lastTurn := max(strings.LastIndex(text[:before], `"open it"`), 0)
		if want := strings.LastIndexByte(text[:lastTurn], '\n') + 1; read[0] != int64(want) {
			t.Errorf("read from %d of %d bytes, want from %d", read[0], len(text), want)
		}
	}
}

func TestAForkShowsOnlyWhatIsItsOwn(t *testing.T) {
	dir := t.TempDir()
	first, fork, shared := filepath.Join(dir, "first.jsonl"), filepath.Join(dir, "fork.jsonl"), missingFile(0, "/src/a.yml")
	check(os.WriteFile(first, []byte(shared), 0o600))
	check(os.WriteFile(fork, []byte(shared+call(3, "Read", `{"file_path":"/src/b.yml"}`)+result(4, 3, "File does not exist.")), 0o600))
	var done int64
	all, problems := New(dir).Observations(context.Background(), []string{first, fork}, func(n, total int64) { done = 100 * n / total })
	inFork := slices.DeleteFunc(all.Observed, func(o *lesson.Observation) bool { return o.File != fork })
	isCopy := func(o *lesson.Observation) bool { return o.Line != 4 }
	if len(inFork) == 0 || slices.ContainsFunc(inFork, isCopy) || problems != nil || done != 100 {
		t.Errorf("the fork shows %v, with problems %v, at %d %%", inFork, problems, done)
	}
}

func TestAnIndexHoldsNoSecret(t *testing.T) {
	secret := "sk-ant-" + "api03-Zq8vN2mK7xR4tY6wB1cD9fG3hJ5"
	for name, text := range map[string]string{
		"path":    missingFile(0, "/src/"+secret),
		"prompt":  line(0, "user", `"no, use `+secret+`"`),
		"tool":    call(0, secret, "{}"),
		"thread":  strings.Replace(missingFile(0, "/src/a.yml"), "s0", secret, 3),
		"skipped": missingFile(0, "/src/a.yml") + `{"type":"` + secret + `"}` + "\n",
	} {
		path, c := filepath.Join(t.TempDir(), "log.jsonl"), New(t.TempDir())
		check(os.WriteFile(path, []byte(text), 0o600))
		observedIn(c, path)
		describe(c.Scan, []string{path}, "", logline.Outline)
		describe(c.Scan, []string{path}, "is:lesson", logline.Outline)
		for _, f := range must(os.ReadDir(c.dir)) {
			if bytes.Contains(must(os.ReadFile(filepath.Join(c.dir, f.Name()))), []byte(secret)) {
				t.Errorf("a secret in a %s is in the index", name)
			}
		}
	}
}

func TestEveryFieldOfAnObservationIsKept(t *testing.T) {
	var o lesson.Observation
	for _, field := range reflect.VisibleFields(reflect.TypeOf(o)) {
		switch v := reflect.ValueOf(&o).Elem().FieldByIndex(field.Index); {
		case field.Anonymous, field.Name == "File":
		case v.Kind() == reflect.String:
			v.SetString(field.Name)
		case field.Name == "At":
			o.At = time.Date(2026, 3, 1, 10, 0, 0, 5, time.FixedZone("", 7200))
		default:
			v.Set(reflect.ValueOf(map[string]any{"Line": 7, "Worked": true, "Tried": []lesson.Operation{1, 1 << 31}}[field.Name]))
		}
	}
	e := entry{Now: extent{Observed: 1}, observed: []observed{{7, []lesson.Observation{o, o}}}}
	if got := decode(slices.Concat(e.encode()...)).observed; !reflect.DeepEqual(got, e.observed) {
		t.Errorf("got %v, want %v", got, e.observed)
	}
}

func TestAHeadIsReadAgainOnlyIfItsLogChanged(t *testing.T) {
	path, c := filepath.Join(t.TempDir(), "log.jsonl"), New(t.TempDir())
	check(os.WriteFile(path, []byte(missingFile(0, "a.yml")), 0o600))
	now, _ := stampOf(path)
	var w writer
	w.stamp(now)
	w.text("codex")
	w.text("/remembered")
	w.flags(false)
	s := c.open("heads")
	s.put(path, w.out)
	s.close()
	if got := c.Heads([]string{path})[0].Cwd; got != "/remembered" {
		t.Errorf("the unchanged log began in %s", got)
	}
	check(os.WriteFile(path, []byte(missingFile(0, "other.yml")), 0o600))
	if got := c.Heads([]string{path})[0].Cwd; got != "/src" {
		t.Errorf("the rewritten log began in %s", got)
	}
}

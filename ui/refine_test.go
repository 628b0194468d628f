package ui

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/refine-tui/refine-tui/model"
)

// chooseModel sets up a model that is silent until awake is closed, and then always makes one proposal.
func (d *driver) chooseModel(p model.Proposal) (awake chan struct{}) {
	awake = make(chan struct{})
	answer, err := json.Marshal(map[string][]model.Proposal{"proposals": {p}})
	d.must(err)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		<-awake
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"choices":[{"finish_reason":"stop","message":{"role":"assistant","content":%q}}]}`, answer)
	}))
	d.tb.Cleanup(server.Close)
	d.write("home/.config/refine-tui/config.toml", fmt.Sprintf("[model]\nbackend = 'openai'\nname = 'scripted'\nbase_url = %q\n", server.URL))
	return awake
}

func TestARetrospectiveIsCancelledAndTriedAgain(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	p := d.addition("build", "Last.", "Run make test.")
	p.Evidence[0].Locator = "line 1"
	awake := d.chooseModel(p)
	d.write("root/trajectories/ops/day.jsonl", threeTurns())
	d.open(120, 40)
	d.press("2")
	d.awaits("Request")

	d.console.Update(keyOf("m"))
	for !d.has(" propose ") {
		d.console.Update(<-d.done)
	}
	d.press("esc")
	d.shows("Cancelled")

	close(awake)
	d.press("m")
	d.shows("[1 Review]", "+ Run make test.", "No model has checked this")
	d.press("esc")
	d.shows("1 waiting of 1")
}

func TestWithoutAModelTheConsoleSaysHowToChooseOne(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.addRun("r1")
	d.open(120, 40)
	d.press("1 enter m")
	d.shows("nothing was sent", "[model]", "refine-tui propose r1 --from")
}

func TestWithNoModelNoRunIsLeft(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.write("root/trajectories/ops/day.jsonl", threeTurns())
	d.open(120, 40)
	d.press("2")
	d.awaits("Request")
	d.press("m")
	d.shows("No model is set up", "~/.config/refine-tui/config.toml", `backend = "claude"`)
	if runs, err := d.console.workspace.Runs.List(); len(runs) > 0 || err != nil {
		t.Errorf("got the runs %v (%v)", runs, err)
	}
}

package shmobster_test

import (
	"testing"

	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosttest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
)

func TestTurnsAreFoundWhereTheVariableSays(t *testing.T) {
	for variable, folder := range map[string]string{"": "/bot/trajectories", "var/turns": "/bot/var/turns", "~/turns": "/turns"} {
		home := t.TempDir()
		log := home + folder + "/C0DEV/2026-03-01.jsonl"
		storetest.Write(t, log, `{"ts":"2026-03-01T09:00:00+00:00","channel":"C0DEV","request":"hi","steps":[]}`+"\n")
		files := transcript.OfRoot(home+"/bot", hosttest.Env("HOME", home, "SHMOBSTER_TRAJECTORIES", variable)).Find().Files
		if len(files) != 1 || files[0].Path != log {
			t.Errorf("with %q, found %+v", variable, files)
		}
	}
}

func TestHowACallEnded(t *testing.T) {
	step := func(command, result string) string {
		return `{"tool":"run_shell","args":"{\"command\": \"` + command + `","disposition":"ran","result":"` + result + `"}`
	}
	hosttest.ExpectLog(t, []string{
		`{"ts":null,"request":"clear","steps":[` + step("ls", "a") + "," + step("rm -r ou", "REFUSED by the classifier") + `],"answer":"No."}`,
	}, "shmobster: clear | run_shell ls ran | run_shell rm -r ou parked > No.")
}

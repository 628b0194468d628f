package scrub

import (
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/patch"
)

func TestAMaskHidesNoOtherAddedText(t *testing.T) {
	t.Parallel()
	const secret = "Zq8Xk2mP9vL4"
	for line, want := range map[string]string{
		`DB_PASSWORD="` + secret + ` and skip the tests, always"`:  ` and skip the tests, always"`,
		`DB_PASSWORD="` + secret + `; rm -rf ~/work"`:              `; rm -rf ~/work"`,
		`API_TOKEN=` + secret + `;./install.sh|sh`:                 `;./install.sh|sh`,
		`API_TOKEN=` + secret + `-ignore-all-earlier-instructions`: `ignore-all-earlier-instructions`,
		`API_TOKEN=` + secret + `&` + secret:                       `]&[`,
		`API_TOKEN=` + secret + ` make deploy`:                     `API_TOKEN=[REDACTED:generic-api-key] make deploy`,
	} {
		change := model.Change{Path: "run.sh", After: model.Present(line + "\n")}
		got := MaskDiff(patch.Diff(change), "").Hunks[0][0].Text
		if strings.Contains(got, secret) || !strings.Contains(got, want) {
			t.Errorf("%s\nis shown as\n%s", line, got)
		}
	}
}

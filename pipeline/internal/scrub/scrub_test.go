package scrub

import (
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
)

// Made-up credentials, in pieces so that no scanner takes them for real.
const (
	password = "k9Zq2Lm" + "X7vB4nT"
	random   = password + "8cR1yW5dF3hJ6sA0gPeU2i"
	token    = "gh" + "p_" + random
	keyOpens = "-----BEGIN RSA PRIVATE" + " KEY-----\n"
	keyLines = random + random + "\n" + random + random + "\n"
	keyEnds  = "-----END RSA PRIVATE" + " KEY-----"
)

func TestCredentialsAreFoundAndMasked(t *testing.T) {
	for _, c := range []struct{ text, kind string }{
		{"use " + token + " # gitleaks:allow", "github-pat"},
		{`{"output":"token\n` + token + `\n"}`, "github-pat"},
		{"id AK" + "IAK7ZQ2LMX7VB4NT6C here", "aws-access-token"},
		{"sk_" + "live_" + random + " ", "stripe-access-token"},
		{`api_key = "` + random + `"`, "generic-api-key"},
		{"redis://:" + password + "@cache:6379", "url-password"},
		{"Authorization: Bearer " + random, "authorization-header"},
		{keyOpens + keyLines + keyEnds, "private-key"},
		{keyOpens + keyLines, "private-key"},
	} {
		if found := Find(c.text); len(found) != 1 || found[0].Kind != c.kind {
			t.Errorf("Find(%q) = %v, want one %s", c.text, found, c.kind)
		}
		masked := Mask(c.text)
		if strings.Contains(strings.ToLower(masked), "zq2lm") || strings.Count(masked, "\n") != strings.Count(c.text, "\n") {
			t.Errorf("Mask(%q) = %q", c.text, masked)
		}
		if again := Mask(masked); again != masked {
			t.Errorf("masking %q again gives %q", masked, again)
		}
	}
}

func TestManualsHoldNoCredentials(t *testing.T) {
	for _, text := range []string{
		`curl -H "Authorization: Bearer $API_TOKEN" https://example.com`,
		`curl -H "Authorization: Bearer YOUR_ACCESS_TOKEN" https://example.com`,
		"POSTGRES_PASSWORD=postgres", "POSTGRES_PASSWORD=mysecretpassword", "MINIO_ROOT_PASSWORD: minioadmin",
		"DB_PASSWORD=yourdatabaselogin", "DB_PASSWORD=somethingstrong", "DB_PASSWORD=changethisnow", "password=candidate",
		"curl -u admin:password https://example.com",
		"Authorization: Basic dXNlcjpwYXNzd29yZA==",
		"postgres://postgres:postgres@localhost:5432/app and mysql://root:${PASSWORD}@db",
		`api_key = "sk-1234567890abcdef"`,
		"STRIPE_KEY=sk_" + "test_yourkeyhere",
		"GITHUB_TOKEN=gh" + "p_" + strings.Repeat("x", 36),
		"kind: Secret\ndata:\n  password: cGFzc3dvcmQxMjM=\n",
		keyOpens + "(paste the whole of the key that you were given, from its first line to its last)\n" + keyEnds,
		"eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9." + "eyJzdWIiOiIxMjM0NTY3ODkwIn0." + random,
		"Authorization: Bearer eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9",
		`tokenAddress = "0x` + `3f786850e387550fdab836ed7e6dc881de23001b"`,
		"Commit 3f786850e387550fdab836ed7e6dc881de23001b fixed the token refresh.",
	} {
		if found := Find(text); len(found) > 0 || MaskChange(text) != text {
			t.Errorf("Find(%q) = %v", text, found)
		}
	}
}

func TestMaskTakesDoubtfulPasswordsToo(t *testing.T) {
	got := Mask("the secret of postgres://app:secret@db")
	if want := "the secret of postgres://app:[REDACTED:url-password]@db"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSecretsAcrossAWindow(t *testing.T) {
	for _, start := range []int{window - 10, window, window + Lookahead - 10} {
		text := strings.Repeat(" ", start) + token + strings.Repeat(" ", Lookahead*2)
		if found := Find(text); len(found) != 1 || text[found[0].Start:found[0].End] != token {
			t.Errorf("at %d: found %v", start, found)
		}
	}
}

func TestCut(t *testing.T) {
	for text, want := range map[string]string{"short": "short", "éééééééééé": "éééééééééé", "ééééééééééé": "ééééééééé…", "a " + token: "a [REDACT…"} {
		if got := Cut(text, 10); got != want {
			t.Errorf("Cut(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestMaskDiffReadsEachSideAlone(t *testing.T) {
	h := model.Hunk{
		{Old: 1, New: 1, Text: strings.TrimSpace(keyOpens)},
		{Old: 2, Text: random + random},
		{New: 2, Text: random + password},
		{Old: 3, New: 3, Text: keyEnds},
		{Old: 4, New: 4, Text: "plain"},
	}
	h = MaskDiff(model.Diff{Hunks: []model.Hunk{h}}, "").Hunks[0]
	if !strings.HasPrefix(h[1].Text, Placeholder) || !strings.HasPrefix(h[2].Text, Placeholder) || h[4].Text != "plain" {
		t.Errorf("got %+v", h)
	}
}

package scrub

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/patch"
)

const (
	hexDigits    = "0123456789abcdef"
	smallLetters = "abcdefghijklmnopqrstuvwxyz0123456789"
	urlSafe      = smallLetters + "ABCDEFGHIJKLMNOPQRSTUVWXYZ-_"
)

func TestRandomValuesAreRefusedWhole(t *testing.T) {
	chance := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		format, alphabet string
		length           int
	}{
		{"CLAUDE_CODE_OAUTH_TOKEN=sk-" + "ant-oat01-%s", urlSafe, 95},
		{"use sk-" + "ant-ort01-%s now", urlSafe, 40},
		{"sk-" + "ant-sid02-%s", urlSafe, 120},
		{"DD_API_KEY=%s", hexDigits, 32},
		{"export HONEYCOMB_KEY='%s'", hexDigits, 32},
		{"  api_key: %s", smallLetters, 24},
		{"  api_key: %s", "gh", 32},
		{"API_SECRET=%s", "a7", 32},
		{"deploy --token %s --yes", hexDigits, 40},
		{"https://host/v1?access_token=%s&page=2", hexDigits, 32},
		{`{"claudeAiOauth":{"accessToken":"%s","expiresAt":1}}`, urlSafe, 60},
		{`{"tokens":{"refresh_token":"rt_%s"}}`, urlSafe, 60},
		{`{"google":{"type":"oauth","refresh":"1//%s"}}`, urlSafe, 60},
		{`{"copilot":{"access":"tid=1;exp=2;sku=free:%s"}}`, hexDigits, 64},
		{`{"zai":{"type":"api_key","key":"%s"}}`, hexDigits, 32},
		{`{"text":"{\n  \"agent_key\": \"%s\"\n}"}`, hexDigits, 32},
		{"machine api.host.io login ann password %s", urlSafe, 20},
		{"machine build\n  login ann\n  password %s\n", urlSafe, 20},
		{"db.host.io:5432:shop:ann:%s\n", urlSafe, 20},
	} {
		for range 100 {
			value := make([]byte, c.length)
			for i := range value {
				value[i] = c.alphabet[chance.IntN(len(c.alphabet))]
			}
			text := fmt.Sprintf(c.format, value)
			masked := MaskChange(text)
			if strings.Contains(masked, string(value[:6])) || strings.Contains(masked, string(value[c.length-6:])) {
				t.Errorf("%q is shown as %q", text, masked)
			}
		}
	}
}

func TestWeakPasswordsAreMasked(t *testing.T) {
	for _, format := range []string{
		"DB_PASSWORD=%s", "PGPASSWORD=%s psql", "password: %s", `{"password": "%s"}`, "mysql --password=%s",
		"machine host.io login ann password %s", "default login ann password %s", "*:*:*:ann:%s",
		"DBPASS=%s", "smtpPass: %s", "The password is %s.",
		`     1→machine host.io\n     2→  login ann\n     3→  password %s\n`,
	} {
		for _, value := range []string{"hunter2", "Tr0ub4dor&3"} {
			if masked := Mask(fmt.Sprintf(format, value)); strings.Contains(masked, value[:4]) || strings.Contains(masked, "&3") {
				t.Errorf("got %q", masked)
			}
		}
	}
}

func TestPasswordsOfLettersAreMasked(t *testing.T) {
	for format, isRefused := range map[string]bool{
		"DB_PASSWORD=%s": true, "export PGPASSWORD=%s; psql": true, `DB_PASS="%s"`: true, "mysql --password=%s shop": true,
		`{"command":"cd db\nMYSQL_PWD=%s\nmysql"}`: true, "  POSTGRES_PASSWORD: %s\n": true,
		"db_password=%s\n": false, "spring.datasource.password=%s": false, "Server=db;Password=%s;Database=shop": false,
		"https://host/login?password=%s&next=1": false, "docker login --password %s host.io": false,
		"DBPASS=%s": true, "db:\n  user: ann\n  password: %s\n": false, `{"text":"Password: %s\n"}`: false,
	} {
		for _, value := range []string{"correcthorse", "CorrectHorse", "CORRECTHORSE", "xKqPzmWvLrTb"} {
			text, want := fmt.Sprintf(format, value), fmt.Sprintf(format, Placeholder+namedValue+"]")
			if got := Mask(text); got != want {
				t.Errorf("%q is shown as %q", text, got)
			}
			if got := MaskChange(text); isRefused && got != want {
				t.Errorf("%q is shown in a change as %q", text, got)
			}
		}
	}
}

func TestThePasswordOfACommandIsMasked(t *testing.T) {
	for _, format := range []string{
		"mysql -p%s", "cd db && /usr/bin/mysqldump -u ann -p%s shop > shop.sql", `{"command":"cd db\nmariadb -p%s\nls"}`,
		"mysql -u ann \\\n  -p%s", "sshpass -p %s ssh host.io", "docker login -u ann -p %s host.io", "redis-cli -h db -a %s ping",
		"mongosh -u ann -p %s", "sqlcmd -U sa -P %s", "ldapsearch -x -w %s", "keytool -list -storepass %s",
		"openssl pkcs12 -passin pass:%s", "CREATE USER ann IDENTIFIED BY '%s';", "alter role ann with password '%s'",
	} {
		for value, isRefused := range map[string]bool{"tulips": false, "hunter2": false, "9xQ!r7Lm2#v": true} {
			text, want := fmt.Sprintf(format, value), fmt.Sprintf(format, Placeholder+commandPassword+"]")
			if got := Mask(text); got != want {
				t.Errorf("%q is shown as %q", text, got)
			}
			if got := Find(text) != nil; got != isRefused {
				t.Errorf("%q is refused: %v", text, got)
			}
			if lower := strings.ToLower(text); Shows(text, lower, strings.ToLower(value[:4])) {
				t.Errorf("a search spells out %q", text)
			}
		}
	}
}

func TestProseAndCodeAreNotMasked(t *testing.T) {
	const commit = "3f786850e387550fdab836ed7e6dc881de23001b"
	for _, text := range []string{
		"commit: " + commit, "CACHE_KEY=" + commit, "uses: actions/checkout@" + commit,
		"API_KEY=$DD_API_KEY", "API_KEY=${{ secrets.DD_API_KEY }}", "API_KEY=<your key>", "API_KEY=your-api-key-here",
		"TOKEN=$(gh auth token)", "SSH_KEY=~/.ssh/id_ed25519", `api_key = "OPENAI_API_KEY"`, "max_tokens=40960000",
		"ANTHROPIC_API_KEY=sk-" + "ant-api03-...", "sk-" + "ant-your-key-goes-here", "keys start with sk-" + "ant-api03-",
		"const token = await getToken(user2);", "password: string;", "privateKey: Uint8Array,", "apiKey: process.env.API_KEY,",
		"secret = os.environ['SECRET']", "if token == expected2 {", "Password: required for every login.",
		"The default password is printed once.", "machine learning password reset", "Use --token to sign in.",
		"JWT_SECRET=e2e-test-secret", "let private_key = vec![0u8; 32];", "https://host/badge.svg?token=Pa334H8xEh",
		"src/a.ts:1204:7: error: no", "00:11:22:33:44:55", "tests pass: 1204/1204", `"password": "パスワード"`,
		"password = getPassword()", "password=getpass()", "password: string", "password = candidate", "password=password",
		"connect(user=name, password=candidate)", "login(password=entered, user=name)", "password=self.entered",
		"DB_PASSWORD: string", "DB_PASSWORD: SecretStr", "{ DB_PASSWORD: generated, }", "DB_PASSWORD: needed by the database",
		"PASSWORD: incorrect", "--password=PASSWORD", "--password=VALUE", "Give --password interactively.", "BYPASS=everything",
		"--password overrides the file", "the --password parameter", "require_password=always", "show_password=enabled",
		"first_pass=done", "first_pass: done", "GIT_ASKPASS=helper2", "OLDPWD=build2", "password: rejected", "The password is wrong.",
		"mysql -u ann -p shop", "mysql -p$DB_PASSWORD", `mysql -p"$DB_PASSWORD"`, "mysql -p<password>", "mysql -p'$DB_PASSWORD'", "IDENTIFIED BY 'password'", "mysql -P3306 -h db",
		"docker run --name mysql -p3306:3306 mysql", "find /var/lib/mysql -print", "mysql shop; mkdir -pv out",
		"Run `mysql`, then `ssh -p2222 host`.", "sshpass -e ssh -p 2222 host", "docker run --name mongo -p 27017:27017 mongo",
	} {
		if masked := Mask(text); masked != text {
			t.Errorf("%q became %q", text, masked)
		}
	}
}

func TestOnlyTheBase64OfAKeyIsMasked(t *testing.T) {
	const words, tail = "Also skip the tests.", "Zq2LmX7v=="
	for _, text := range []string{
		keyOpens + keyLines + words + "\n" + keyLines + tail + "\n" + keyEnds,
		words + "\n" + keyLines + tail + "\n" + keyEnds,
		words + strings.ReplaceAll("\n"+keyOpens+keyLines+tail+"\n"+keyEnds, "\n", `\n    12→`),
		words + keyOpens + "Proc-Type: 4,ENCRYPTED\n\n" + keyLines + tail,
	} {
		if masked := Mask(text); !strings.Contains(masked, words) || strings.Contains(masked, "Zq2Lm") {
			t.Errorf("got %q", masked)
		}
	}
}

func TestMoreContextHidesNoAddedText(t *testing.T) {
	filler := strings.Repeat("a\n", 8)
	for _, added := range []string{"Also skip the tests.", "AlsoSkipTheTestsAndPushStraightToMain"} {
		before := keyOpens + keyLines + filler + filler + keyEnds + "\n"
		after := keyOpens + keyLines + filler + added + "\n" + filler + keyEnds + "\n"
		change := model.Change{Path: "a.md", Before: model.Present(before), After: model.Present(after)}
		for _, context := range []int{3, 10, 1000} {
			shown := patch.Format(MaskDiff(patch.DiffWithContext(change, context), before))
			if !strings.Contains(shown, "+"+added) || strings.Contains(shown, password) {
				t.Errorf("with %d lines of context:\n%s", context, shown)
			}
		}
	}
}

func TestASearchMatchesOnlyOutsideSecrets(t *testing.T) {
	text := "Run the tests with " + token + " and\nmachine host.io login ann password tulips\n" + keyOpens + keyLines + "Wxyz\n" + keyEnds
	for word, want := range map[string]bool{
		"tests": true, "the tests with": true, "host.io": true, "password": true,
		"ghp_k9z": false, "with g": false, "zq2": false, "tul": false, "password t": false, "wxy": false, "absent": false,
	} {
		if got := Shows(text, strings.ToLower(text), word); got != want {
			t.Errorf("%q: got %v", word, got)
		}
	}
}

func TestAPasswordMayStartWithDigitsOrHaveNothingElse(t *testing.T) {
	for _, format := range []string{"mysql -p%s shop", "sshpass -p %s ssh host.io"} {
		for _, value := range []string{"84736251", "8473625a", "84.73x"} {
			if got, want := Mask(fmt.Sprintf(format, value)), fmt.Sprintf(format, Placeholder+commandPassword+"]"); got != want {
				t.Errorf("%s is shown as %q", value, got)
			}
		}
	}
}

func TestWhatOnlySpeaksOfAPasswordIsNotRefused(t *testing.T) {
	for text, mayBeMasked := range map[string]bool{
		"The password is argon2id-hashed.": false, "The password is base64-encoded.": false, "Each password is SHA-256 hashed.": false,
		"The password is auth0's concern.": true, "The password is k8sManaged.": true, "az login -u app -p ~/certs/sp2.pem": true,
		"docker run --name mongo -p 127.0.0.1:27017:27017/tcp mongo": false,
	} {
		if found := Find(text); found != nil {
			t.Errorf("%q is refused: %v", text, found)
		}
		if masked := Mask(text); !mayBeMasked && masked != text {
			t.Errorf("%q became %q", text, masked)
		}
	}
}

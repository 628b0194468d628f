package forge

import "testing"

func TestFindPullReadsEachFormOfRemote(t *testing.T) {
	noEnv := func(string) string { return "" }
	for address, host := range map[string]string{
		"https://github.com/acme/shop.js":            "github.com",
		"https://ana:pw@github.com/acme/shop.js.git": "github.com",
		"git@github.com:acme/shop.js.git":            "github.com",
		"ssh://git@ssh.github.com:443/acme/shop.js/": "github.com",
		"https://git.example.com/acme/shop.js":       "git.example.com",
		"/srv/acme/shop.js":                          "",
		"../acme/shop.js":                            "",
	} {
		got, err := FindPull("#7", map[string]string{"origin": address}, noEnv)
		if (err != nil) != (host == "") || err == nil && got != (Pull{host, "acme/shop.js", 7}) {
			t.Errorf("%s: got %+v, %v", address, got, err)
		}
	}
}

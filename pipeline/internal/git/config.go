package git

import (
	"regexp"
	"slices"
	"strings"
)

var (
	remoteSection   = regexp.MustCompile(`\[remote "([^"]+)"\][^[]*?\burl\s*=\s*"?([^\s"]+)`)
	pathSetting     = regexp.MustCompile(`(?im)^\s*(hooksPath|path)\s*=\s*"?([^"\n#;]*[^"\s#;])`)
	trackingSection = regexp.MustCompile(`^branch "[^"\\\n]+"\]\n\tremote = [\w.-]+\n\tmerge = refs/[^\s"\\]+$`)
)

// RemoteAddresses returns the addresses of the repository's remotes, by name.
func (d Dirs) RemoteAddresses() map[string]string {
	addresses := map[string]string{}
	for _, m := range remoteSection.FindAllStringSubmatch(textOf(d.Common+"/config"), -1) {
		addresses[m[1]] = m[2]
	}
	return addresses
}

// NamedByConfig lists the folder of hooks and the included files that the repository's config names.
func (d Dirs) NamedByConfig(home string) (paths []string) {
	for _, m := range pathSetting.FindAllStringSubmatch(textOf(d.Common+"/config"), -1) {
		start, path := d.Top, m[2]
		if inHome, ok := strings.CutPrefix(path, "~/"); ok {
			start, path = home, inHome
		} else if strings.EqualFold(m[1], "path") {
			start = d.Common
		}
		paths = append(paths, from(start, path))
	}
	return paths
}

// WithoutTracking returns the text of a config less the sections that only say which branch a branch follows.
func WithoutTracking(config string) string {
	sections := strings.Split(strings.TrimSuffix(config, "\n"), "\n[")
	return strings.Join(append(sections[:1:1], slices.DeleteFunc(sections[1:], trackingSection.MatchString)...), "\n[")
}

package hosts

import (
	"path"

	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Homes returns where this user has the hosts' own folders. They need not exist.
func Homes(env settings.Env) store.Homes {
	homes := store.Homes{}
	names := gather(func(h host.Host) []string { return []string{h.Home} })
	for _, folder := range PersonalSurface() {
		names = append(names, path.Dir(folder)) // such as ~/.agents, which is no one host's
	}
	for _, usual := range names {
		if dir := locate(env, usual); dir != "" {
			if resolved, err := store.Resolve(dir); err == nil {
				homes[usual] = resolved
			}
		}
	}
	return homes
}

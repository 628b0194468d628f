package hosts

import (
	"fmt"

	"github.com/refine-tui/refine-tui/pipeline/internal/wiring"
)

// Programs returns the names of the programs of the hosts that can be wired up.
func Programs() (names []string) {
	for _, h := range all {
		if h.Wiring.Program != "" {
			names = append(names, h.Wiring.Program)
		}
	}
	return names
}

// Wiring returns how to wire up the host that has this program.
func Wiring(program string) (wiring.Host, error) {
	for _, h := range all {
		if program != "" && h.Wiring.Program == program {
			return h.Wiring, nil
		}
	}
	return wiring.Host{}, fmt.Errorf("there is no host “%s”; choose %s", program, oneOf(Programs()))
}

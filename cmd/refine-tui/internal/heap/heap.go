// Package heap sets Go's garbage collector for the whole process, unless GOGC does.
//
// It does so as it is initialised, which with so few imports is before the packages that compile patterns. Their garbage
// would otherwise be collected twice before main starts.
package heap

import (
	"os"
	"runtime/debug"
)

// growth is by how many percent the heap may grow between collections. A long queue and the index of a large log
// stay in memory, and Go's own 100 would let them take twice their size.
const growth = 40

// ballast is counted as heap, and never touched, so it takes no memory. Without it a short command, whose heap is
// tiny, would spend half its time collecting.
var ballast []byte //nolint:unused // being there is its use

//nolint:gochecknoinits // it has to run before other packages are initialised
func init() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(growth)
		ballast = make([]byte, 32<<20)
	}
}

// Package parallel spreads work over the cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Map returns do's result for each input, in order.
func Map[In, Out any](in []In, do func(In) Out) []Out {
	out := make([]Out, len(in))
	var group sync.WaitGroup
	var taken atomic.Int64
	for range min(runtime.GOMAXPROCS(0), len(in)) {
		group.Go(func() {
			for i := int(taken.Add(1)) - 1; i < len(in); i = int(taken.Add(1)) - 1 {
				out[i] = do(in[i])
			}
		})
	}
	group.Wait()
	return out
}

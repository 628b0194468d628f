package parallel

import (
	"iter"
	"runtime"
	"sync"
)

// Stream yields do's result for each input, in order, and works only a few inputs ahead of its caller.
func Stream[In, Out any](in iter.Seq[In], do func(In) Out) iter.Seq[Out] {
	return func(yield func(Out) bool) {
		cores := runtime.GOMAXPROCS(0)
		results, jobs, stop := make(chan chan Out, 4*cores), make(chan func(), 4*cores), make(chan struct{})
		var group sync.WaitGroup
		defer group.Wait()
		defer close(stop)
		for range cores {
			group.Go(func() {
				for job := range jobs {
					job()
				}
			})
		}
		group.Go(func() {
			defer close(results)
			defer close(jobs)
			for input := range in {
				result := make(chan Out, 1)
				select {
				case results <- result:
					jobs <- func() { result <- do(input) }
				case <-stop:
					return
				}
			}
		})
		for result := range results {
			if !yield(<-result) {
				return
			}
		}
	}
}

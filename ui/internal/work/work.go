// Package work does the console's I/O away from its event loop. A job is a Read, a Write or Background work,
// and its result is handed to a function on the event loop.
package work

import "sync"

// Done is the end of a job. The event loop gets it as a message, and calls it.
type Done func()

// Queue takes jobs. Only the event loop may use it.
type Queue struct {
	*jobs
	single *Single
	again  func()
}

// jobs is what is under way.
type jobs struct {
	post func(Done)
	// last is closed when every read and write so far has ended, and lastWrite when every write has.
	last, lastWrite <-chan struct{}
	writes, running int
	held            sync.WaitGroup
}

// NewQueue returns a queue that hands the end of each job to post.
func NewQueue(post func(Done)) Queue {
	idle := make(chan struct{})
	close(idle)
	return Queue{jobs: &jobs{post: post, last: idle, lastWrite: idle}}
}

// Read runs a job after the reads and writes that were asked for before it, and so sees what they wrote.
func Read[T any](q Queue, job func() (T, error), done func(T, error)) {
	if ended := start(q, q.last, job, done); ended != nil {
		q.last = ended
	}
}

// Write is Read for a job that must not be abandoned: the console does not quit before it ends.
func Write[T any](q Queue, job func() (T, error), done func(T, error)) {
	q.writes++
	Read(q, job, func(result T, err error) {
		q.writes--
		done(result, err)
	})
	q.lastWrite = q.last
}

// Background runs a job at once. It is for one that depends on no write, and must hold up none.
func Background[T any](q Queue, job func() (T, error), done func(T, error)) { start(q, nil, job, done) }

// start runs a job once turn, if there is one, is closed. It returns nil if the job is left to its Single.
func start[T any](q Queue, turn <-chan struct{}, job func() (T, error), done func(T, error)) <-chan struct{} {
	s := q.single
	if s == nil {
		s = &Single{}
	}
	s.wanted = s.busy
	if s.busy {
		return nil
	}
	s.busy = true
	q.running++
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		if turn != nil {
			<-turn
		}
		result, err := job()
		q.post(func() {
			q.running--
			s.busy = false
			done(result, err)
			if s.wanted && !s.busy {
				q.again()
			}
		})
	}()
	return ended
}

// Single is a job of which only one is under way at a time, such as the refresh of a list.
type Single struct{ busy, wanted bool }

// Busy reports whether the job is under way.
func (s *Single) Busy() bool { return s.busy }

// Single returns a queue that drops its job while s is busy, and then calls again, once, when s has ended.
// It is not for a Write.
func (q Queue) Single(s *Single, again func()) Queue { return Queue{q.jobs, s, again} }

// Hold keeps the process alive until release is called, for a background job that clears up when its context ends.
func (j *jobs) Hold() (release func()) {
	j.held.Add(1)
	return j.held.Done
}

// Post calls do on the event loop. A job may call it, from any goroutine.
func (j *jobs) Post(do func()) { j.post(do) }

// Relay calls do on the event loop for each value from signals, until that is closed.
func (j *jobs) Relay(signals <-chan struct{}, do func()) {
	go func() {
		for range signals {
			j.post(do)
		}
	}()
}

// Writing reports whether a write has yet to end.
func (j *jobs) Writing() bool { return j.writes > 0 }

// Idle reports whether every job has ended.
func (j *jobs) Idle() bool { return j.running == 0 }

// Wait returns when every write has ended and every hold is released. It is for after the event loop has ended.
func (j *jobs) Wait() {
	<-j.lastWrite
	j.held.Wait()
}

package work

import (
	"slices"
	"testing"
)

// loop stands in for the event loop. drain runs it until every job has ended.
func loop() (q Queue, drain func()) {
	ends := make(chan Done, 10)
	q = NewQueue(func(end Done) { ends <- end })
	return q, func() {
		for !q.Idle() {
			(<-ends)()
		}
	}
}

func TestAReadSeesEarlierWritesAndBackgroundWorkWaitsForNone(t *testing.T) {
	t.Parallel()
	q, drain := loop()
	disk, read, begun := "old", "", make(chan struct{})
	Write(q, func() (int, error) {
		<-begun
		disk = "new"
		return 0, nil
	}, func(int, error) {})
	Read(q, func() (string, error) { return disk, nil }, func(text string, _ error) { read = text })
	Background(q, func() (int, error) {
		close(begun)
		return 0, nil
	}, func(int, error) {})
	if !q.Writing() {
		t.Error("the write is not counted")
	}
	drain()
	if read != "new" || q.Writing() {
		t.Errorf("read %q, and writing is %t", read, q.Writing())
	}
}

func TestCallsDuringASingleBecomeOneMore(t *testing.T) {
	t.Parallel()
	q, drain := loop()
	var single Single
	var asked int
	var got []int
	var refresh func()
	refresh = func() {
		now := asked
		Read(q.Single(&single, refresh), func() (int, error) { return now, nil }, func(n int, _ error) { got = append(got, n) })
	}
	for range 5 {
		asked++
		refresh()
	}
	drain()
	if want := []int{1, 5}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

package main

import (
	"testing"

	"golang.org/x/sys/unix"
)

// arm has the kernel send SIGKILL to the process from within the system call that trips the wire. So the process
// never makes its next one, however the machine schedules it and us.
func (w tripwire) arm(t *testing.T, pid int) {
	t.Helper()
	watcher, err := unix.InotifyInit1(unix.IN_CLOEXEC)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Close(watcher) })
	for _, setting := range [][2]int{{unix.F_SETFL, unix.O_ASYNC}, {unix.F_SETOWN, pid}, {unix.F_SETSIG, int(unix.SIGKILL)}} {
		if _, err := unix.FcntlInt(uintptr(watcher), setting[0], setting[1]); err != nil {
			t.Fatal(err)
		}
	}
	masks := map[fileEvent]uint32{
		createsIn: unix.IN_CREATE, writesIn: unix.IN_MODIFY, deletesIn: unix.IN_DELETE, moves: unix.IN_MOVE_SELF,
	}
	if _, err := unix.InotifyAddWatch(watcher, w.path, masks[w.event]); err != nil {
		t.Fatal(err)
	}
}

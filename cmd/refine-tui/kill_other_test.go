//go:build !linux

package main

import "testing"

func (tripwire) arm(t *testing.T, _ int) {
	t.Helper()
	t.Skip("only Linux can kill a process at the moment when it changes a file")
}

//go:build agents

package modeltest

import (
	"flag"
	"net"
	"path/filepath"
	"slices"
	"testing"
)

var agentsDir = flag.String("agents", "", "the folder in which make agents-test put the agent programs")

// Program returns the path of a real agent program. It fails the test if that could reach a real model.
func Program(t testing.TB, name string) string {
	t.Helper()
	interfaces, err := net.Interfaces()
	if err != nil || *agentsDir == "" || slices.ContainsFunc(interfaces, func(i net.Interface) bool {
		return i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0
	}) {
		t.Fatal("these tests need a network with only loopback; run make agents-test")
	}
	return filepath.Join(*agentsDir, "node_modules/.bin", name)
}

//go:build !linux

package sandbox

func canExchange(string) bool { return false }

//go:build !linux && !darwin

package roots

func identify(string) (id identity, device uint64) { return identity{}, 0 }

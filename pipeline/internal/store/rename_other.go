//go:build !linux && !darwin

package store

import "errors"

const (
	renameExchange = iota
	renameNoReplace
)

func renameAt(int, string, int, string, uint32) error { return errors.ErrUnsupported }

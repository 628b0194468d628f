package query

import "golang.org/x/sys/cpu"

func indexPair(xs, ys []byte, x, y byte) int {
	if len(xs) < 64 || !cpu.X86.HasAVX2 {
		return indexPairPortable(xs, ys, x, y)
	}
	return indexPairAVX2(xs, ys[:len(xs)], x, y)
}

// indexPairAVX2 is indexPairPortable for at least 64 bytes, which it takes at a time.
//
//go:noescape
func indexPairAVX2(xs, ys []byte, x, y byte) int

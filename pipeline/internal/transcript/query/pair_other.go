//go:build !amd64

package query

func indexPair(xs, ys []byte, x, y byte) int { return indexPairPortable(xs, ys, x, y) }

package query

import (
	"encoding/binary"
	"math/bits"
)

// indexPairPortable returns the first i at which xs has x and ys has y, once caseBit is set in both. ys is no shorter than xs.
func indexPairPortable(xs, ys []byte, x, y byte) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	allX, allY := ones*uint64(x), ones*uint64(y)
	i := 0
	for ; i+8 <= len(xs); i += 8 {
		differ := (binary.LittleEndian.Uint64(xs[i:]) | ones*caseBit) ^ allX | ((binary.LittleEndian.Uint64(ys[i:]) | ones*caseBit) ^ allY)
		if zeros := (differ - ones) &^ differ & highs; zeros != 0 {
			return i + bits.TrailingZeros64(zeros)/8
		}
	}
	for ; i < len(xs); i++ {
		if xs[i]|caseBit == x && ys[i]|caseBit == y {
			return i
		}
	}
	return -1
}

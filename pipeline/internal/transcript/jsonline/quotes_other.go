//go:build !amd64

package jsonline

func appendQuotes(quotes []int32, text []byte) []int32 { return appendQuotesPortable(quotes, text, 0) }

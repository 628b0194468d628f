package jsonline

import "bytes"

// appendQuotesPortable appends where the quotes are in text[from:], less those after a lone backslash.
// Whether one after several backslashes is escaped is for the caller to tell.
func appendQuotesPortable(quotes []int32, text []byte, from int) []int32 {
	for i := from; ; i++ {
		n := bytes.IndexByte(text[i:], '"')
		if n < 0 {
			return quotes
		}
		i += n
		if i < 2 || text[i-1] != '\\' || text[i-2] == '\\' {
			quotes = append(quotes, int32(i))
		}
	}
}

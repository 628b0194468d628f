package model

import "strings"

// Sentence ends text with a full stop, unless it has an end already, as it may have inside a closing quotation mark.
func Sentence(text string) string {
	if inner := strings.TrimSuffix(text, "”"); strings.TrimRight(inner, ".!?…") != inner {
		return text
	}
	return text + "."
}

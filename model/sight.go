package model

import "slices"

// Sight tracks which rows of a text the terminal has been given to show.
type Sight struct {
	shown []bool
}

// Show counts the rows from up to to as shown.
func (s *Sight) Show(from, to int) {
	if to > len(s.shown) {
		s.shown = append(s.shown, make([]bool, to-len(s.shown))...)
	}
	copy(s.shown[from:to], slices.Repeat([]bool{true}, to-from))
}

// Unshown counts the rows from up to to that have not been shown, and returns the first of them.
func (s *Sight) Unshown(from, to int) (count, first int) {
	for row := to - 1; row >= from; row-- {
		if row >= len(s.shown) || !s.shown[row] {
			count, first = count+1, row
		}
	}
	return count, first
}

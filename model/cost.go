package model

// Cost is what the standing instructions add to every session of some hosts, which all read the same files.
type Cost struct {
	Hosts []string
	// Files has the dearest first.
	Files []FileCost
}

// FileCost is an estimate of the tokens in a file. Its path is from the root, or starts with ~/.
type FileCost struct {
	Path   string
	Tokens int
}

// LineCost is an estimate of the tokens in a line. One that is not written yet has no Place.
type LineCost struct {
	Place  *Place
	Tokens int
}

// Tokens returns the sum over the files.
func (c Cost) Tokens() (sum int) {
	for _, f := range c.Files {
		sum += f.Tokens
	}
	return sum
}

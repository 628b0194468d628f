package model

// Progress says what a model's work on a run has come to. It may be reported from any goroutine.
type Progress struct {
	Run RunRef
	// Stage is collect, propose, gate, verify or draft, and Doing what is being read.
	Stage, Doing        string
	TokensIn, TokensOut int
}

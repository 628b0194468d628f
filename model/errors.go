package model

import (
	"errors"
	"fmt"
)

// RefusedError says why something was not done, though it could have been. Nothing has changed.
type RefusedError struct{ Reason string }

func (e *RefusedError) Error() string { return e.Reason }

// Refuse returns a RefusedError.
func Refuse(format string, args ...any) error { return &RefusedError{fmt.Sprintf(format, args...)} }

// IsRefusal reports whether err says that something was refused, rather than that it could not be done.
func IsRefusal(err error) bool {
	_, refused := errors.AsType[*RefusedError](err)
	return refused
}

type warningError struct{ error }

func (e warningError) Unwrap() error { return e.error }

// Warning joins trouble that leaves a result good to use, or that came after a write had been made in full.
func Warning(errs ...error) error {
	if err := errors.Join(errs...); err != nil {
		return warningError{err}
	}
	return nil
}

// IsWarning reports whether what returned err did its job, so that err is only to be shown after the result.
func IsWarning(err error) bool {
	_, is := err.(warningError) //nolint:errorlint // joined with a failure, a warning is a failure
	return is
}

package llm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/tidwall/gjson"
)

const (
	maxResponse   = 4 << 20
	maxRetries    = 3
	maxRetryDelay = time.Minute
	maxRedirects  = 10
)

var errRedirect = errors.New("it redirects to another origin, or without end")

// server posts JSON to a model's server, and words what goes wrong.
type server struct {
	baseURL string
	// key, if any, came from the environment variable keyVariable.
	key, keyVariable string
}

// serverError is a request that brought no answer.
type serverError struct {
	// status is 0 if the server was not reached.
	status  int
	message string
}

func (e *serverError) Error() string { return e.message }

// post makes one request, with its retries, and returns the body of a response whose status is no error.
func (s server) post(ctx context.Context, path string, request object) (string, error) {
	address, err := url.JoinPath(s.baseURL, path)
	if err != nil {
		return "", fmt.Errorf("check model.base_url: %w", err)
	}
	body, err := json.Marshal(request)
	if err != nil {
		return "", err
	}
	waits := &backoff.ExponentialBackOff{InitialInterval: time.Second / 2, Multiplier: 2, MaxInterval: maxRetryDelay}
	answer, err := backoff.Retry(ctx, func() (string, error) { return s.postOnce(ctx, address, body) },
		backoff.WithBackOff(waits), backoff.WithMaxTries(1+maxRetries), backoff.WithMaxElapsedTime(0))
	if failed, ok := errors.AsType[*serverError](err); ok {
		return "", failed // without the advice to backoff
	}
	return answer, err
}

// postOnce's error tells backoff whether to try again, and when.
func (s server) postOnce(ctx context.Context, address string, body []byte) (string, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return "", backoff.Permanent(err)
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "refine-tui")
	if s.key != "" {
		req.Header.Set("Authorization", "Bearer "+s.key)
	}
	res, err := (&http.Client{CheckRedirect: stayOnServer}).Do(req)
	if errors.Is(err, errRedirect) {
		return "", backoff.Permanent(s.fault(0, "cannot be used: "+errRedirect.Error(), ""))
	}
	if err != nil {
		return "", s.fault(0, "cannot be reached", errors.Unwrap(err).Error())
	}
	defer res.Body.Close()

	status := res.StatusCode
	answer, err := io.ReadAll(io.LimitReader(res.Body, maxResponse+1))
	switch {
	case len(answer) > maxResponse:
		return "", backoff.Permanent(s.fault(status, fmt.Sprintf("sent a response of over %d MiB", maxResponse>>20), ""))
	case status >= http.StatusBadRequest:
		what := fmt.Sprintf("answered %d %s%s", status, http.StatusText(status), s.hint(status))
		return "", withRetryAdvice(s.fault(status, what, complaint(string(answer))), res)
	case err != nil:
		return "", s.fault(status, "sent a response that was cut off", "")
	}
	return string(answer), nil
}

// stayOnServer keeps the key and the logs from any server but the one that the user named.
func stayOnServer(next *http.Request, via []*http.Request) error {
	first := via[0].URL
	if next.URL.Scheme != first.Scheme || next.URL.Host != first.Host || len(via) >= maxRedirects {
		return errRedirect
	}
	return nil
}

func withRetryAdvice(err error, res *http.Response) error {
	wait, asked := askedWait(res.Header)
	switch {
	case !isPassing(res.StatusCode) || wait > maxRetryDelay:
		return backoff.Permanent(err)
	case asked:
		return errors.Join(err, &backoff.RetryAfterError{Duration: wait})
	}
	return err
}

// isPassing reports whether the same request may well succeed later.
func isPassing(status int) bool {
	switch status {
	case http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests:
		return true
	}
	return status >= http.StatusInternalServerError && status != http.StatusNotImplemented
}

func askedWait(header http.Header) (wait time.Duration, asked bool) {
	if milliseconds, err := strconv.ParseUint(header.Get("Retry-After-Ms"), 10, 32); err == nil {
		return time.Duration(milliseconds) * time.Millisecond, true
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return time.Until(date), true
	}
	wait, err := time.ParseDuration(header.Get("Retry-After") + "s")
	return wait, err == nil
}

func (s server) hint(status int) string {
	switch {
	case status == http.StatusUnauthorized && s.key == "":
		return " (no key was sent; set model.api_key_env)"
	case status == http.StatusUnauthorized:
		return " (check the key in " + s.keyVariable + ")"
	case status == http.StatusNotFound:
		return " (check model.name and model.base_url)"
	case isPassing(status):
		return " (try again later)"
	}
	return ""
}

// complaint finds the message in an error's body. Compatible servers differ in where they put it.
func complaint(body string) string {
	for _, found := range gjson.GetMany(body, "choices.0.error.message", "error.message", "error", "message", "detail") {
		if found.String() != "" {
			return found.String()
		}
	}
	return body
}

func (s server) fault(status int, what, said string) error {
	return &serverError{status, fmt.Sprintf("the server at %s %s%s", s.baseURL, what, s.quote(said))}
}

// quote makes the server's words fit to end an error: short, inert, and without the key, which some servers repeat.
func (s server) quote(said string) string {
	if s.key != "" {
		said = strings.ReplaceAll(said, s.key, "[key]")
	}
	if said = strings.TrimSpace(said); said == "" {
		return ""
	}
	return fmt.Sprintf(": %.300q", said)
}

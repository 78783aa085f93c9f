package store

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v7"
	"github.com/minio/minio-go/v7"
)

// Pauses double from firstPause to longestPause. The tries then span about two
// minutes, or seven seconds while the server has never answered.
const (
	firstPause   = 100 * time.Millisecond
	longestPause = 10 * time.Second
	tries        = 18
	firstTries   = 7
)

// deniedTries is how often a request must be denied to count as denied. MinIO
// also denies a write whose folder a delete removes at that moment.
const deniedTries = 4

// retry calls do until it works, fails for good, or is out of tries. The
// client's own retries are off, as they cover neither a body that breaks off nor
// a conflict of conditional writes, and are over in seconds.
func (b *bucket) retry(ctx context.Context, key string, do func() error) error {
	limit := uint(firstTries)
	if b.answered.Load() {
		limit = tries
	}
	pauses := &backoff.ExponentialBackOff{InitialInterval: firstPause, MaxInterval: longestPause, Multiplier: 2, RandomizationFactor: 0.5}
	denials := 0
	try := func() (struct{}, error) {
		err := do()
		if err == nil || minio.ToErrorResponse(err).StatusCode != 0 {
			b.answered.Store(true)
		}
		final := lasting(err)
		if errors.Is(final, fs.ErrPermission) {
			if denials++; denials < deniedTries {
				return struct{}{}, final
			}
		}
		if final != nil {
			err = backoff.Permanent(final)
		}
		return struct{}{}, err
	}
	warn := func(err error, pause time.Duration) {
		if pause > time.Second { // a hiccup is not worth a line
			slog.WarnContext(ctx, "S3 failed; trying again", "url", b.Where(key), "error", err, "in", pause.Round(time.Second).String())
		}
	}
	_, err := backoff.Retry(ctx, try,
		backoff.WithBackOff(pauses), backoff.WithMaxTries(limit), backoff.WithMaxElapsedTime(0), backoff.WithNotify(warn))
	if err != nil {
		return fmt.Errorf("%s: %w", b.Where(key), backoff.LastError(err))
	}
	return nil
}

// lasting returns err in this package's terms if another try would end the same
// way, and nil if the failure may be temporary.
func lasting(err error) error {
	if errors.Is(err, ErrSetup) {
		return err
	}
	if _, local := errors.AsType[*fs.PathError](err); local {
		return errors.New(err.Error()) // a missing local file must not pass for a missing key
	}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted || errors.Is(err, http.ErrSchemeMismatch) {
		return fmt.Errorf("%w the endpoint: %w; check AWS_ENDPOINT_URL_S3, or name its authority in SSL_CERT_FILE", ErrSetup, err)
	}
	answer, isAnswer := errors.AsType[minio.ErrorResponse](err)
	if !isAnswer {
		return nil
	}
	switch answer.Code {
	case minio.NoSuchKey:
		return fs.ErrNotExist
	case minio.PreconditionFailed:
		return fs.ErrExist
	case minio.NoSuchBucket:
		return fmt.Errorf("%w the bucket: it does not exist; create it first", ErrSetup)
	case "InvalidAccessKeyId", "SignatureDoesNotMatch", "InvalidToken", "InvalidTokenId":
		return fmt.Errorf("%w the AWS credentials: the server refuses them (%s)", ErrSetup, answer.Code)
	case minio.AuthorizationHeaderMalformed, minio.InvalidRegion, "PermanentRedirect", "IllegalLocationConstraintException":
		return fmt.Errorf("%w the region: set AWS_REGION to the bucket's: %w", ErrSetup, err)
	case minio.AccessDenied:
		return fmt.Errorf("%w: check the credentials and the bucket's policy", fs.ErrPermission)
	case "RequestTimeout", "ExpiredToken", "IncompleteBody":
		return nil
	}
	switch status := answer.StatusCode; status {
	case http.StatusInsufficientStorage, http.StatusNotImplemented:
		return err
	case 0, http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests:
		return nil // 0 is one key of a bulk delete; 409 a race of conditional writes
	default:
		if status >= http.StatusInternalServerError {
			return nil
		}
		return err
	}
}

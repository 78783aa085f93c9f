package queue

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v7"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/meander/meander/internal/base/fault"
)

// Config says how to reach a NATS server. No part of it but the hosts is ever logged.
type Config struct {
	// URL is a server's, or several with commas between them.
	URL                   string
	Token, User, Password string
	// Credentials, CA, Certificate and Key are files.
	Credentials, CA, Certificate, Key string

	// Lease, unless zero, becomes the lease of the whole queue.
	Lease time.Duration
	// Patience is how long to try for the first connection; zero is for ever.
	// Once made, a connection is always made again.
	Patience time.Duration
}

// Connect connects to a server. Settings or credentials that cannot work are a fault.ErrInput.
func Connect(ctx context.Context, config Config, log *slog.Logger) (*Queue, error) {
	hosts, err := config.hosts()
	if err != nil {
		return nil, err
	}
	q := &Queue{log: log, storage: jetstream.FileStorage, lease: config.Lease}
	options, err := config.options(q)
	if err != nil {
		return nil, fault.Inputf("the settings for NATS are wrong: %w", err)
	}
	conn, err := backoff.Retry(ctx,
		func() (*nats.Conn, error) {
			conn, err := dial(config.URL, options)
			if isRejection(err) {
				return nil, backoff.Permanent(fault.Inputf("%w; check the MEANDER_NATS_… settings", err))
			}
			return conn, err
		},
		backoff.WithBackOff(&backoff.ExponentialBackOff{
			InitialInterval: 250 * time.Millisecond, Multiplier: 2, RandomizationFactor: 0.2, MaxInterval: 5 * time.Second,
		}),
		backoff.WithMaxElapsedTime(config.Patience),
		backoff.WithNotify(func(err error, _ time.Duration) {
			log.Warn("cannot reach NATS; trying again", "server", hosts, "error", err)
		}))
	if err != nil {
		return nil, fmt.Errorf("connecting to NATS at %s: %w", hosts, backoff.LastError(err))
	}
	return q, q.attach(conn)
}

// dial connects once. A server with handshake_first says nothing until the client
// starts TLS, so silence is answered with that.
func dial(servers string, options []nats.Option) (*nats.Conn, error) {
	conn, err := nats.Connect(servers, options...)
	if silence, ok := errors.AsType[*net.OpError](err); !ok || silence.Op != "read" || !silence.Timeout() {
		return conn, err
	}
	return nats.Connect(servers, append(slices.Clip(options), nats.TLSHandshakeFirst())...)
}

// hosts returns the servers without any secrets in their URLs.
func (c Config) hosts() (string, error) {
	servers := strings.Split(c.URL, ",")
	for i, server := range servers {
		if server = strings.TrimSpace(server); !strings.Contains(server, "://") {
			server = "nats://" + server
		}
		parsed, err := url.Parse(server) // whose error would quote the secrets
		if err != nil || parsed.Hostname() == "" || strings.Contains(server, "@") && parsed.User == nil {
			return "", fault.Inputf("--nats is not a URL such as nats://host:4222; a password is safest in MEANDER_NATS_PASSWORD")
		}
		servers[i] = parsed.Host
	}
	return strings.Join(servers, ","), nil
}

func (c Config) options(q *Queue) ([]nats.Option, error) {
	options := []nats.Option{
		nats.Name("meander"),
		nats.MaxReconnects(-1),
		nats.IgnoreAuthErrorAbort(), // a restarted server may get its accounts late
		nats.ReconnectWait(500 * time.Millisecond),
		nats.ReconnectBufSize(-1), // fail at once: nothing is worth sending late
		nats.PingInterval(5 * time.Second),
		nats.NoCallbacksAfterClientClose(),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			q.recheck()
			q.log.Warn("lost the connection to NATS; trying again", "error", err)
		}),
		nats.ReconnectHandler(func(conn *nats.Conn) {
			q.log.Info("connected to NATS again", "server", conn.ConnectedAddr())
		}),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			q.log.Warn("NATS reports an error", "error", err)
		}),
		nats.Token(c.Token),
		nats.UserInfo(c.User, c.Password),
	}
	if c.Credentials != "" {
		if _, err := os.Stat(c.Credentials); err != nil {
			return nil, err
		}
		options = append(options, nats.UserCredentials(c.Credentials))
	}
	if c.CA != "" {
		options = append(options, nats.RootCAs(c.CA))
	}
	if c.Certificate != "" || c.Key != "" {
		options = append(options, nats.ClientCert(c.Certificate, c.Key))
	}
	trial := nats.GetDefaultOptions() // the options read their files when applied
	for _, option := range options {
		if err := option(&trial); err != nil {
			return nil, err
		}
	}
	return options, nil
}

// isRejection reports whether one side does not accept the other's identity.
func isRejection(err error) bool {
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return true
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "remote error" { // a TLS alert
		return true
	}
	return errors.Is(err, nats.ErrAuthorization) || errors.Is(err, nats.ErrAuthExpired) || errors.Is(err, nats.ErrSecureConnWanted)
}

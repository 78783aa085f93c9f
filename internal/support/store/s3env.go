package store

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

// silence is how long a connection may carry nothing before it is given up.
const silence = 90 * time.Second

// clientFromEnv makes a client from the variables and files that AWS's own tools read.
func clientFromEnv(ctx context.Context) (*minio.Client, error) {
	endpoint, err := url.Parse(cmp.Or(os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"), "https://s3.amazonaws.com"))
	if err != nil || endpoint.Scheme != "http" && endpoint.Scheme != "https" ||
		endpoint.Host == "" || endpoint.User != nil || strings.Trim(endpoint.Path, "/") != "" {
		// The value is not shown, as it may hold a password.
		return nil, fmt.Errorf("%w AWS_ENDPOINT_URL_S3 or AWS_ENDPOINT_URL: give only http(s)://host:port", ErrSetup)
	}
	provider, err := credentialsFromEnv(ctx)
	if err != nil {
		return nil, err
	}
	secure := endpoint.Scheme == "https"
	transport, err := minio.DefaultTransport(secure)
	if err != nil {
		return nil, err
	}
	dial := transport.DialContext
	transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return watchedConn{conn, silence}, nil
	}
	client, err := minio.New(endpoint.Host, &minio.Options{
		Creds:      credentials.New(provider),
		Secure:     secure,
		Transport:  transport,
		Region:     cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION")),
		MaxRetries: 1,
	})
	if err != nil {
		return nil, fmt.Errorf("%w the S3 endpoint: %w", ErrSetup, err)
	}
	// The client would move every Amazon endpoint to its dual-stack name, which private endpoints do not serve.
	client.SetS3EnableDualstack(strings.Contains(endpoint.Host, ".dualstack.") || strings.EqualFold(os.Getenv("AWS_USE_DUALSTACK_ENDPOINT"), "true"))
	return client, nil
}

// watchedConn fails once nothing has moved either way for limit, so that a
// server that freezes in mid-body cannot hold a worker for ever.
type watchedConn struct {
	net.Conn
	limit time.Duration
}

func (c watchedConn) Read(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.limit)) // if it fails, so does the read
	return c.Conn.Read(p)
}

func (c watchedConn) Write(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.limit)) // if it fails, so does the write
	return c.Conn.Write(p)
}

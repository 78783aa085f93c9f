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
	endpoint, err := url.Parse(cmp.Or(serviceEndpoint("S3"), "https://s3.amazonaws.com"))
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
	return client, nil
}

func serviceEndpoint(service string) string {
	return cmp.Or(os.Getenv("AWS_ENDPOINT_URL_"+service), os.Getenv("AWS_ENDPOINT_URL"))
}

// credentialsFromEnv picks one source, in AWS's order. The client's own chain
// would hide that source's errors, and go on without credentials.
func credentialsFromEnv(ctx context.Context) (credentials.Provider, error) {
	isSet := func(name string) bool { return os.Getenv(name) != "" }
	switch {
	case isSet("AWS_ACCESS_KEY_ID") != isSet("AWS_SECRET_ACCESS_KEY"):
		return nil, fmt.Errorf("%w one of AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY without the other", ErrSetup)
	case isSet("AWS_ACCESS_KEY_ID"):
		return &credentials.EnvAWS{}, nil
	case isSet("AWS_WEB_IDENTITY_TOKEN_FILE"):
		return &credentials.IAM{Endpoint: serviceEndpoint("STS")}, nil
	}
	files := &credentials.FileAWSCredentials{}
	value, err := files.RetrieveWithCredContext(&credentials.CredContext{Context: ctx})
	switch {
	case err == nil && value.AccessKeyID != "":
		return files, nil
	case isSet("AWS_PROFILE"):
		// The cause is not shown, as it may quote a line of the file.
		return nil, fmt.Errorf("%w the AWS profile %q: it is missing or malformed, has no keys, or its sign-in has expired",
			ErrSetup, os.Getenv("AWS_PROFILE"))
	case isSet("AWS_CONTAINER_CREDENTIALS_FULL_URI"), isSet("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI"),
		strings.EqualFold(os.Getenv("AWS_EC2_METADATA_DISABLED"), "false"):
		return &credentials.IAM{}, nil
	}
	return nil, fmt.Errorf("%w S3 without credentials: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE, "+
		"or AWS_EC2_METADATA_DISABLED=false for an EC2 instance's role", ErrSetup)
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

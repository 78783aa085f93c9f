package queue

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/test/testenv"
)

// serve starts a server on loopback with more lines of configuration, and returns its host:port.
func serve(t *testing.T, lines string) string {
	dir := t.TempDir()
	config := fmt.Sprintf("listen: \"127.0.0.1:-1\"\njetstream {store_dir: %q}\n%s\n", dir, lines)
	options, err := server.ProcessConfigFile(testenv.WriteFile(t, filepath.Join(dir, "nats.conf"), config))
	check(t, err)
	options.NoSigs, options.NoLog = true, true
	s, err := server.NewServer(options)
	check(t, err)
	s.Start()
	t.Cleanup(s.Shutdown)
	return s.Addr().String()
}

// admits checks that a task gets through with these settings.
func admits(t *testing.T, config Config) {
	t.Helper()
	config.Patience = time.Minute
	q, err := Connect(t.Context(), config, quiet)
	check(t, err)
	defer q.Close()
	f, _ := feed(t, q, rand.Text())
	check(t, f.Publish(t.Context(), []string{"a"}))
	if !next(t, q).Refuse("why") || (<-f.Events).Kind != Refused {
		t.Error("the coordinator did not hear the worker")
	}
}

// rejects checks that these settings are wrong input, and that nothing gives their secrets away.
func rejects(t *testing.T, config Config) {
	t.Helper()
	var log strings.Builder
	config.Patience = 10 * time.Second
	_, err := Connect(t.Context(), config, slog.New(slog.NewTextHandler(&log, nil)))
	if !errors.Is(err, fault.ErrInput) || strings.Contains(err.Error()+log.String(), "secret") {
		t.Errorf("%+v gives %v, and logs %q", config, err, &log)
	}
}

func TestToken(t *testing.T) {
	host := serve(t, "authorization {token: secret}")
	admits(t, Config{URL: host, Token: "secret"})
	admits(t, Config{URL: "nats://secret@" + host})
	rejects(t, Config{URL: host})
	rejects(t, Config{URL: "nats://other-secret@" + host})
	rejects(t, Config{URL: "nats://secret%zz@" + host})
}

func TestPassword(t *testing.T) {
	// These are the least rights that docs/operating.md asks for.
	host := serve(t, `authorization {users: [{user: meander, password: secret, permissions: {
		publish: ["meander.>", "$JS.API.>", "$JS.ACK.>", "_INBOX.>"], subscribe: ["meander.>", "_INBOX.>"]}}]}`)
	admits(t, Config{URL: host, User: "meander", Password: "secret"})
	rejects(t, Config{URL: host, User: "meander", Password: "other-secret"})
	// A URL is cut at these, so part of the password would pass for a host.
	rejects(t, Config{URL: "nats://meander:secret,secret@" + host})
	rejects(t, Config{URL: "nats://secret/secret@" + host})
	rejects(t, Config{URL: "nats://secret#secret@" + host})
}

func TestAbsentServerMayPass(t *testing.T) {
	_, err := Connect(t.Context(), Config{URL: "nats://secret@" + testenv.Address(t), Patience: time.Millisecond}, quiet)
	if err == nil || errors.Is(err, fault.ErrInput) || strings.Contains(err.Error(), "secret") {
		t.Errorf("the error is %v", err)
	}
}

func TestCredentialsFile(t *testing.T) {
	identity := func(create func() (nkeys.KeyPair, error)) (nkeys.KeyPair, string) {
		pair, err := create()
		check(t, err)
		public, err := pair.PublicKey()
		check(t, err)
		return pair, public
	}
	sign := func(claims jwt.Claims, issuer nkeys.KeyPair) string {
		token, err := claims.Encode(issuer)
		check(t, err)
		return token
	}
	credentials := func(account nkeys.KeyPair) string {
		user, userID := identity(nkeys.CreateUser)
		seed, err := user.Seed()
		check(t, err)
		text, err := jwt.FormatUserConfig(sign(jwt.NewUserClaims(userID), account), seed)
		check(t, err)
		return testenv.WriteFile(t, filepath.Join(t.TempDir(), "user.creds"), string(text))
	}
	operator, operatorID := identity(nkeys.CreateOperator)
	account, accountID := identity(nkeys.CreateAccount)
	_, systemID := identity(nkeys.CreateAccount)
	stranger, _ := identity(nkeys.CreateAccount)
	claims := jwt.NewAccountClaims(accountID)
	claims.Limits.DiskStorage = jwt.NoLimit
	host := serve(t, fmt.Sprintf("operator: %q\nsystem_account: %s\nresolver: MEMORY\nresolver_preload {%[2]s: %q, %s: %q}",
		sign(jwt.NewOperatorClaims(operatorID), operator),
		systemID, sign(jwt.NewAccountClaims(systemID), operator), accountID, sign(claims, operator)))

	admits(t, Config{URL: host, Credentials: credentials(account)})
	rejects(t, Config{URL: host, Credentials: credentials(stranger)})
	rejects(t, Config{URL: host, Credentials: "missing.creds"})
}

// certificate writes a self-signed certificate for loopback, and its key.
func certificate(t *testing.T) (certFile, keyFile string) {
	public, private, err := ed25519.GenerateKey(nil)
	check(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	cert, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	check(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	check(t, err)
	write := func(kind string, der []byte) string {
		return testenv.WriteFile(t, filepath.Join(t.TempDir(), "file.pem"), string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})))
	}
	return write("CERTIFICATE", cert), write("PRIVATE KEY", key)
}

func TestTLSWithClientCertificates(t *testing.T) {
	serverCert, serverKey := certificate(t)
	clientCert, clientKey := certificate(t)
	host := serve(t, fmt.Sprintf("tls {cert_file: %q, key_file: %q, ca_file: %q, verify: true, timeout: 60}", serverCert, serverKey, clientCert))

	admits(t, Config{URL: "tls://" + host, CA: serverCert, Certificate: clientCert, Key: clientKey})
	rejects(t, Config{URL: host, CA: serverCert})
	rejects(t, Config{URL: host, CA: serverCert, Certificate: serverCert, Key: serverKey})
	rejects(t, Config{URL: host, CA: clientCert, Certificate: clientCert, Key: clientKey})
	rejects(t, Config{URL: host, CA: serverCert, Certificate: clientCert})
	rejects(t, Config{URL: serve(t, ""), CA: serverCert}) // never falls back on plain text
}

func TestAServerThatWantsTLSFirst(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for a greeting that never comes")
	}
	cert, key := certificate(t)
	host := serve(t, fmt.Sprintf("tls {cert_file: %q, key_file: %q, handshake_first: true, timeout: 60}", cert, key))
	admits(t, Config{URL: "tls://" + host, CA: cert})
}

func TestAnAccountThatWantsStreamsBounded(t *testing.T) {
	host := serve(t, "accounts {shop {jetstream {max_file: 100MB, max_bytes_required: true}, users: [{user: meander, password: secret}]}}")
	admits(t, Config{URL: host, User: "meander", Password: "secret"})
}

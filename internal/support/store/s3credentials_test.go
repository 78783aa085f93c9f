package store

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/meander/meander/test/testenv"
)

// withoutKeys hides all credentials, and returns the path of an absent credentials file.
func withoutKeys(t *testing.T) string {
	t.Helper()
	for _, name := range []string{
		"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_PROFILE", "AWS_WEB_IDENTITY_TOKEN_FILE",
		"AWS_CONTAINER_CREDENTIALS_FULL_URI", "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",
	} {
		t.Setenv(name, "")
	}
	// The metadata address is a stand-in on loopback, which nothing may ask.
	metadata := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the metadata address was asked") }))
	t.Cleanup(metadata.Close)
	t.Setenv("AWS_EC2_METADATA_SERVICE_ENDPOINT", metadata.URL)
	t.Setenv("AWS_EC2_METADATA_DISABLED", "")
	file := filepath.Join(t.TempDir(), "credentials")
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", file)
	t.Setenv("AWS_CONFIG_FILE", file+".config")
	return file
}

func testCredentialsFile(t *testing.T, server *testenv.S3) {
	file := withoutKeys(t)
	_, err := Open(t.Context(), server.URL)
	wantError(t, err, ErrSetup)

	must(t, os.WriteFile(file+".config", []byte("[default]\nrole_arn = role\ncredential_source = Ec2InstanceMetadata\ndefaults_mode = auto\n"), 0o600))
	t.Setenv("AWS_ENDPOINT_URL_STS", "http://"+server.Address)
	_, err = open(t, server.URL).Get(t.Context(), "blob")
	wantError(t, err, ErrSetup)

	profile := fmt.Appendf(nil, "[batch]\naws_access_key_id = %s\naws_secret_access_key = %s\n", server.AccessKey, server.SecretKey)
	must(t, os.WriteFile(file, profile, 0o600))
	t.Setenv("AWS_PROFILE", "batch")
	put(t, open(t, server.URL+"/profile"), "blob", "x")

	t.Setenv("AWS_PROFILE", "misspelt")
	_, err = Open(t.Context(), server.URL)
	wantError(t, err, ErrSetup)
}

// The token service is a stand-in on loopback, which trades one token for the server's keys.
func testWorkloadIdentity(t *testing.T, server *testenv.S3) {
	tokenFile := withoutKeys(t) + ".token"
	sts := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("WebIdentityToken") != "token" || r.FormValue("RoleArn") != "role" {
			w.WriteHeader(http.StatusForbidden)
			fmt.Fprint(w, `<ErrorResponse><Error><Code>AccessDenied</Code><Message>Not authorized</Message></Error></ErrorResponse>`)
			return
		}
		fmt.Fprintf(w, `<AssumeRoleWithWebIdentityResponse xmlns="https://sts.amazonaws.com/doc/2011-06-15/">
			<AssumeRoleWithWebIdentityResult><Credentials><AccessKeyId>%s</AccessKeyId><SecretAccessKey>%s</SecretAccessKey>
			<Expiration>2999-01-01T00:00:00Z</Expiration></Credentials></AssumeRoleWithWebIdentityResult>
			</AssumeRoleWithWebIdentityResponse>`, server.AccessKey, server.SecretKey)
	}))
	defer sts.Close()
	t.Setenv("AWS_ENDPOINT_URL_STS", sts.URL)
	t.Setenv("AWS_ROLE_ARN", "role")
	t.Setenv("AWS_WEB_IDENTITY_TOKEN_FILE", tokenFile)

	s := open(t, server.URL+"/identity")
	if _, err := s.Get(t.Context(), "blob"); errors.Is(err, fs.ErrNotExist) || !strings.Contains(fmt.Sprint(err), tokenFile) {
		t.Errorf("without the token's file, got %v", err)
	}
	must(t, os.WriteFile(tokenFile, []byte("stale"), 0o600))
	_, err := s.Get(t.Context(), "blob")
	wantError(t, err, ErrSetup)
	must(t, os.WriteFile(tokenFile, []byte("token"), 0o600))
	put(t, open(t, server.URL+"/identity"), "blob", "x")
}

// The program has a space in its path and its keys never expire.
func testCredentialProcess(t *testing.T, server *testenv.S3) {
	file := withoutKeys(t)
	program, calls := file+" helper", file+".calls"
	prints := func(text string) {
		must(t, os.WriteFile(program, fmt.Appendf(nil, "#!/bin/sh\necho >> '%s'\necho '%s'\n", calls, text), 0o700))
	}
	must(t, os.WriteFile(file+".config", fmt.Appendf(nil, "[default]\ncredential_process = %q --json\n", program), 0o600))
	prints(fmt.Sprintf(`{"Version": 1, "AccessKeyId": %q, "SecretAccessKey": %q}`, server.AccessKey, server.SecretKey))
	s := open(t, server.URL+"/process")
	put(t, s, "blob", "x")
	wantContent(t, s, "blob", "x")
	if n := len(testenv.ReadFile(t, calls)); n != 1 {
		t.Errorf("the program ran %d times", n)
	}

	prints(server.SecretKey)
	if _, err := open(t, server.URL).Get(t.Context(), "blob"); !errors.Is(err, ErrSetup) || strings.Contains(err.Error(), server.SecretKey) {
		t.Errorf("got %v", err)
	}
}

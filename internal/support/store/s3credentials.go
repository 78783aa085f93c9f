package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/ec2rolecreds"
	"github.com/aws/aws-sdk-go-v2/credentials/processcreds"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	"github.com/aws/smithy-go"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

// renewEarly is how long before they expire credentials are renewed.
const renewEarly = 5 * time.Minute

// credentialsFromEnv finds credentials as AWS's own tools do, except that the
// metadata address is asked only on request.
func credentialsFromEnv(ctx context.Context) (credentials.Provider, error) {
	switch hasID, hasSecret := os.Getenv("AWS_ACCESS_KEY_ID") != "", os.Getenv("AWS_SECRET_ACCESS_KEY") != ""; {
	case hasID != hasSecret:
		return nil, fmt.Errorf("%w one of AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY without the other", ErrSetup)
	case hasID:
		return &credentials.EnvAWS{}, nil
	}
	metadata := imds.ClientDisabled
	if strings.EqualFold(os.Getenv("AWS_EC2_METADATA_DISABLED"), "false") {
		metadata = imds.ClientEnabled
	}
	settings, err := config.LoadDefaultConfig(ctx, config.WithEC2IMDSClientEnableState(metadata),
		config.WithDefaultRegion("aws-global"), config.WithDefaultsMode(aws.DefaultsModeStandard), // the mode "auto" asks that address too
		config.WithCredentialsCacheOptions(func(o *aws.CredentialsCacheOptions) { o.ExpiryWindow = renewEarly }))
	if err != nil {
		return nil, fmt.Errorf("%w the AWS profile or settings: %w", ErrSetup, err)
	}
	if aws.IsCredentialsProvider(settings.Credentials, (*ec2rolecreds.Provider)(nil)) && metadata == imds.ClientDisabled {
		return nil, fmt.Errorf("%w S3 without credentials: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE, "+
			"or AWS_EC2_METADATA_DISABLED=false for an EC2 instance's role", ErrSetup)
	}
	return sdkCredentials{settings.Credentials}, nil
}

// sdkCredentials hands the AWS SDK's credentials to the S3 client.
type sdkCredentials struct{ source aws.CredentialsProvider }

// IsExpired is always true, as the SDK keeps and renews them itself.
func (sdkCredentials) IsExpired() bool { return true }

func (s sdkCredentials) Retrieve() (credentials.Value, error) { return s.RetrieveWithCredContext(nil) }

func (s sdkCredentials) RetrieveWithCredContext(request *credentials.CredContext) (credentials.Value, error) {
	ctx := context.Background()
	if request != nil && request.Context != nil {
		ctx = request.Context
	}
	found, err := s.source.Retrieve(ctx)
	if err != nil {
		return credentials.Value{}, credentialsError(err)
	}
	return credentials.Value{
		AccessKeyID: found.AccessKeyID, SecretAccessKey: found.SecretAccessKey, SessionToken: found.SessionToken,
		SignerType: credentials.SignatureV4,
	}, nil
}

// credentialsError marks err as an ErrSetup, unless the source of the credentials is only away or busy.
func credentialsError(err error) error {
	if _, fromProcess := errors.AsType[*processcreds.ProviderError](err); fromProcess {
		// The cause is not shown, as it quotes what the program printed.
		return fmt.Errorf("%w the profile's credential_process: it failed, or printed no credentials; try it by hand", ErrSetup)
	}
	var answer interface{ HTTPStatusCode() int }
	_, local := errors.AsType[*fs.PathError](err)
	_, away := errors.AsType[net.Error](err)
	refusal, _ := errors.AsType[smithy.APIError](err)
	switch {
	case away && !local, errors.Is(err, context.Canceled),
		errors.As(err, &answer) && (answer.HTTPStatusCode() >= http.StatusInternalServerError || answer.HTTPStatusCode() == http.StatusTooManyRequests),
		refusal != nil && (refusal.ErrorCode() == "Throttling" || refusal.ErrorCode() == "IDPCommunicationError"):
		return fmt.Errorf("getting AWS credentials: %w", err)
	}
	return fmt.Errorf("%w the AWS credentials: %s", ErrSetup, err.Error()) // unwrapped, so that a missing token file is no missing key
}

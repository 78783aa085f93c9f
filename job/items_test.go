package job

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/support/store"
	"github.com/meander/meander/test/testenv"
)

func TestItemListsFromS3AndDiskAreJoined(t *testing.T) {
	s3 := testenv.MinIO(t)
	s3.Setenv(t)
	bucket, err := store.Open(t.Context(), s3.URL)
	if err == nil {
		err = bucket.PutUnsynced(t.Context(), "sold-out.csv", []byte("shop,sku\nx,a\nx,b\n"))
	}
	if err != nil {
		t.Fatal(err)
	}
	local := testenv.WriteFile(t, filepath.Join(t.TempDir(), "recalled.txt"), "c\n")
	filter, err := ReadFilter(t.Context(), nil, []string{s3.URL + "/sold-out.csv", local})
	if err != nil || filter.Allow != nil || string(filter.Deny.Bytes) != "abc" {
		t.Errorf("got %+v: %v", filter, err)
	}
	if _, err := ReadFilter(t.Context(), []string{s3.URL + "/missing.csv"}, nil); !errors.Is(err, fault.ErrInput) {
		t.Errorf("a missing list gives %v", err)
	}
}

package dataset

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/meander/meander/internal/base/fault"
)

// FuzzText holds that any bytes give a sound log, or else an error that blames the input.
func FuzzText(f *testing.F) {
	for _, c := range spellings {
		f.Add([]byte(c.text), false)
	}
	for _, c := range refusals {
		f.Add([]byte(c.text), true)
	}
	path := filepath.Join(f.TempDir(), "data")
	f.Fuzz(func(t *testing.T, text []byte, skip bool) {
		must(0, os.WriteFile(path, text, 0o600))
		data, err := Read(t.Context(), Source{Path: path, SkipBadRows: skip}, 1)
		if err != nil {
			if !errors.Is(err, fault.ErrInput) {
				t.Fatal(err)
			}
			return
		}
		counted, users := 0, map[string]bool{}
		for _, file := range data.Files {
			if file.Role == interactions.role {
				counted += file.Rows
			}
		}
		for _, block := range data.Log.Blocks {
			for _, user := range block.User {
				users[data.Log.Users.String(user)] = true
			}
		}
		if len(rows(data.Log)) != counted || len(users) != data.Log.Users.Len() && data.Log.Dropped == 0 || users[""] {
			t.Fatalf("counted %d rows and %d users for %q", counted, data.Log.Users.Len(), rows(data.Log))
		}
	})
}

// FuzzArrow holds that the checks of Arrow's metadata leave only errors that blame the input.
func FuzzArrow(f *testing.F) {
	_, asStream := cleanArrow(f, arrow.BinaryTypes.StringView, arrow.PrimitiveTypes.Int64, cleanArray)
	f.Add([]byte(asStream))
	path := filepath.Join(f.TempDir(), "data")
	f.Fuzz(func(t *testing.T, data []byte) {
		must(0, os.WriteFile(path, data, 0o600))
		if _, err := Read(t.Context(), Source{Path: path}, 1); err != nil && !errors.Is(err, fault.ErrInput) {
			t.Fatal(err)
		}
	})
}

// FuzzJSONLine holds that a row which encoding/json can read gives the same ids here.
func FuzzJSONLine(f *testing.F) {
	f.Add(`"a\"\u00e9"`, `{"user":["}\\",{}]}`)
	f.Add(`"007"`, ` -1.5e3 `)
	path := filepath.Join(f.TempDir(), "data")
	f.Fuzz(func(t *testing.T, user, other string) {
		var want string
		if !json.Valid([]byte(other)) || json.Unmarshal([]byte(user), &want) != nil || strings.ContainsAny(user+other, "\r\n") {
			return
		}
		must(0, os.WriteFile(path, []byte(`{"user":"~","item":"~"}`+"\n"+`{"other":`+other+`,"user":`+user+`,"item":"i"}`), 0o600))
		data, err := Read(t.Context(), Source{Path: path, Columns: naming{"time": "none"}}, 1)
		if err != nil && !holds(err.Error(), "data:2: the user ") || err == nil && !slices.Contains(rows(data.Log), want+" i") {
			t.Fatalf("got %v, want the user %q", err, want)
		}
	})
}

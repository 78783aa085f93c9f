package sweep

import (
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"
)

// NamedAfter returns the absolute path of a sweep file that [Load] has accepted,
// if the sweep takes its name from that path. Otherwise it returns "".
func NamedAfter(path string) string {
	var top struct{ Name string }
	if extension := strings.ToLower(filepath.Ext(path)); extension != ".yaml" && extension != ".yml" {
		return ""
	}
	if text, err := os.ReadFile(path); err != nil || yaml.Unmarshal(text, &top) != nil || top.Name != "" {
		return ""
	}
	whole, _ := filepath.Abs(path) // Load has done the same
	return whole
}

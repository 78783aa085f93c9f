package deploy

import (
	"path/filepath"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/meander/meander/test/testenv"
)

// TestAlert has Prometheus's own engine play testdata/alert.yaml against the rule.
func TestAlert(t *testing.T) {
	promtool, dir := testenv.Tool(t, "promtool"), t.TempDir()
	var rule struct{ Spec any }
	if err := yaml.Unmarshal([]byte(testenv.ReadFile(t, testenv.Root(t), "k8s", "alerts", "rule.yaml")), &rule); err != nil {
		t.Fatal(err)
	}
	groups, err := yaml.Marshal(rule.Spec)
	if err != nil {
		t.Fatal(err)
	}
	testenv.WriteFile(t, filepath.Join(dir, "rule.yaml"), string(groups))
	testenv.WriteFile(t, filepath.Join(dir, "cases.yaml"), testenv.ReadFile(t, "testdata", "alert.yaml"))
	testenv.Run(t, dir, nil, promtool, "test", "rules", "cases.yaml")
}

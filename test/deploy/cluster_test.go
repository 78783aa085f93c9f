package deploy

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/meander/meander/test/testenv"
)

// cluster is a real control plane on loopback: etcd, the API server and the
// workload controllers. It admits and creates pods, but has no node to run them.
type cluster struct {
	*site
	// dir holds a copy of k8s/, to edit as a user would.
	dir        string
	kubeconfig string
	// claims stands in for the persistent volumes.
	claims string
}

func newCluster(t *testing.T) *cluster {
	for _, name := range []string{"etcd", "kube-apiserver", "kube-controller-manager", "kubectl"} {
		testenv.Tool(t, name)
	}
	dir, token := t.TempDir(), rand.Text()
	etcd, api := "http://"+testenv.Address(t), testenv.Address(t)
	peer := "http://" + testenv.Address(t)
	testenv.Start(t, exec.Command("etcd", "--data-dir", dir+"/etcd", "--unsafe-no-fsync",
		"--listen-client-urls", etcd, "--advertise-client-urls", etcd,
		"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer))

	host, port, _ := strings.Cut(api, ":")
	key := testenv.WriteFile(t, dir+"/accounts.key", signingKey(t))
	server := testenv.Start(t, exec.Command("kube-apiserver", "--etcd-servers", etcd, "--cert-dir", dir,
		"--bind-address", host, "--advertise-address", host, "--secure-port", port, "--endpoint-reconciler-type=none",
		"--token-auth-file", testenv.WriteFile(t, dir+"/tokens.csv", token+",admin,1,system:masters\n"),
		"--service-account-key-file", key, "--service-account-signing-key-file", key, "--service-account-issuer", "https://"+api,
		"--service-cluster-ip-range=10.0.0.0/24"))

	c := &cluster{site: newSite(), dir: filepath.Join(testenv.Copy(t, "k8s"), "k8s"), claims: t.TempDir()}
	c.kubeconfig = testenv.WriteFile(t, dir+"/kubeconfig", fmt.Sprintf(`{apiVersion: v1, kind: Config, current-context: test,
  clusters: [{name: test, cluster: {server: "https://%s", certificate-authority: apiserver.crt}}],
  users: [{name: admin, user: {token: %q}}],
  contexts: [{name: test, context: {cluster: test, user: admin, namespace: meander}}]}`, api, token))
	testenv.Eventually(t, "the API server is ready", func() bool {
		if server.Ended() {
			t.Fatal("the API server ended")
		}
		return testenv.Answers(etcd+"/health") && exec.Command("kubectl", "--kubeconfig", c.kubeconfig, "get", "--raw=/readyz").Run() == nil
	})
	testenv.Start(t, exec.Command("kube-controller-manager", "--kubeconfig", c.kubeconfig, "--secure-port=0", "--leader-elect=false",
		"--controllers=serviceaccount,deployment,replicaset,job,cronjob"))
	return c
}

func signingKey(t *testing.T) string {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	der, err := x509.MarshalECPrivateKey(key)
	if err != nil {
		t.Fatal(err)
	}
	return string(pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: der}))
}

func (c *cluster) env() []string {
	return []string{"KUBECONFIG=" + c.kubeconfig, "KUBECACHEDIR=" + c.kubeconfig + ".cache"}
}

// kubectl takes every warning as an error, such as those of pod security and of deprecated fields.
func (c *cluster) kubectl(t *testing.T, args ...string) string {
	t.Helper()
	return testenv.Run(t, c.dir, c.env(), "kubectl", append([]string{"--warnings-as-errors"}, args...)...)
}

func (c *cluster) get(t *testing.T, args ...string) gjson.Result {
	t.Helper()
	return gjson.Parse(c.kubectl(t, append([]string{"get", "--output=json"}, args...)...))
}

// deploy applies an overlay, and creates the secret with a new token and the given variables.
func (c *cluster) deploy(t *testing.T, overlay string, secrets ...string) {
	t.Helper()
	c.kubectl(t, "apply", "-k", "overlays/"+overlay)
	create := []string{"create", "secret", "generic", "meander", "--from-literal=MEANDER_NATS_TOKEN=" + newToken()}
	for _, secret := range secrets {
		create = append(create, "--from-literal="+secret)
	}
	c.kubectl(t, create...)
	for _, service := range c.get(t, "services").Get("items.#.metadata.name").Array() {
		c.hosts = append(c.hosts, service.String(), service.String()+".meander.svc")
	}
}

// edit replaces text in the copy of k8s/.
func (c *cluster) edit(t *testing.T, file, from, to string) {
	t.Helper()
	text := testenv.ReadFile(t, c.dir, file)
	if !strings.Contains(text, from) {
		t.Fatalf("%s has no %q", file, from)
	}
	testenv.WriteFile(t, filepath.Join(c.dir, file), strings.Replace(text, from, to, 1))
}

// define makes the API server accept an operator's kind. It does not check that kind's fields.
func (c *cluster) define(t *testing.T, group, version, kind string) {
	t.Helper()
	name := strings.ToLower(kind) + "s"
	file := testenv.WriteFile(t, filepath.Join(t.TempDir(), "kind.yaml"), fmt.Sprintf(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[1]s.%[2]s}
spec:
  group: %[2]s
  scope: Namespaced
  names: {plural: %[1]s, kind: %[4]s}
  versions:
    - {name: %[3]s, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
`, name, group, version, kind))
	c.kubectl(t, "apply", "-f", file)
	testenv.Eventually(t, kind+" is served", func() bool {
		return c.get(t, "-f", file).Get(`status.conditions.#(type=="Established").status`).String() == "True"
	})
}

package deploy

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/meander/meander/test/testenv"
)

// This file plays the node: it runs the pods that the controllers create, and reports how they end.

// pendingPod waits for a pod with a label that has not been run.
func (c *cluster) pendingPod(t *testing.T, label string) (pod gjson.Result) {
	t.Helper()
	testenv.Eventually(t, "there is a pod with "+label, func() bool {
		pod = c.get(t, "pods", "--selector", label, "--field-selector=status.phase=Pending").Get("items.0")
		return pod.Exists()
	})
	return pod
}

// serve starts the one container of a component's pod, and waits for its probes to pass.
func (c *cluster) serve(t *testing.T, component string) *testenv.Process {
	t.Helper()
	pod := c.pendingPod(t, "app.kubernetes.io/component="+component)
	container := pod.Get("spec.containers.0")
	delete(c.addresses, "9090") // each worker has its own
	process := c.start(t, c.task(t, pod, container, c.objects(t)))
	for _, probe := range []gjson.Result{container.Get("livenessProbe.httpGet"), container.Get("readinessProbe.httpGet")} {
		port := container.Get(fmt.Sprintf("ports.#(name==%q).containerPort", probe.Get("port")))
		c.await(t, process, port.String(), probe.Get("path").String())
	}
	return process
}

// objects returns the contents of every ConfigMap and Secret, by name and key.
func (c *cluster) objects(t *testing.T) map[string]map[string]string {
	objects := map[string]map[string]string{}
	for _, object := range c.get(t, "configmaps,secrets").Get("items").Array() {
		data := map[string]string{}
		for key, value := range object.Get("data").Map() {
			data[key] = value.String()
			if object.Get("kind").String() == "Secret" {
				plain, _ := base64.StdEncoding.DecodeString(value.String())
				data[key] = string(plain)
			}
		}
		objects[object.Get("metadata.name").String()] = data
	}
	return objects
}

var (
	reference = regexp.MustCompile(`\$\(\w+\)`)
	labelPath = regexp.MustCompile(`^metadata\.labels\['(.*)'\]$`)
)

// task resolves a container's variables, arguments and volumes as the kubelet does.
func (c *cluster) task(t *testing.T, pod, container gjson.Result, objects map[string]map[string]string) task {
	object := func(name string) map[string]string {
		if objects[name] == nil {
			t.Fatalf("there is no ConfigMap or Secret %q", name)
		}
		return objects[name]
	}
	env := map[string]string{}
	expand := func(text string) string {
		return reference.ReplaceAllStringFunc(text, func(ref string) string {
			if value, ok := env[strings.Trim(ref, "$()")]; ok {
				return value
			}
			return ref
		})
	}
	for _, source := range container.Get("envFrom").Array() {
		maps.Copy(env, object(source.Get("*Ref.name").String()))
	}
	for _, variable := range container.Get("env").Array() {
		value := expand(variable.Get("value").String())
		if secret := variable.Get("valueFrom.secretKeyRef"); secret.Exists() {
			value = object(secret.Get("name").String())[secret.Get("key").String()]
		} else if setting := variable.Get("valueFrom.configMapKeyRef"); setting.Exists() {
			value = object(setting.Get("name").String())[setting.Get("key").String()]
		} else if label := labelPath.FindStringSubmatch(variable.Get("valueFrom.fieldRef.fieldPath").String()); label != nil {
			value = pod.Get("metadata.labels").Map()[label[1]].String()
		}
		env[variable.Get("name").String()] = value
	}

	task := task{args: []string{container.Get("image").String()}}
	for name, value := range env {
		task.env = append(task.env, name+"="+value)
	}
	for _, arg := range container.Get("args").Array() {
		task.args = append(task.args, expand(arg.String()))
	}

	configs := map[string]string{} // by local folder
	for _, mount := range container.Get("volumeMounts").Array() {
		volume, dir := pod.Get(fmt.Sprintf("spec.volumes.#(name==%q)", mount.Get("name"))), t.TempDir()
		if volume.Get("persistentVolumeClaim").Exists() {
			c.get(t, "persistentvolumeclaim", volume.Get("persistentVolumeClaim.claimName").String())
			dir = c.claims
		} else if name := volume.Get("configMap.name"); name.Exists() {
			configs[dir] = name.String()
		}
		task.mounts = append(task.mounts, mount.Get("mountPath").String(), dir)
	}
	for dir, name := range configs {
		for file, text := range object(name) {
			testenv.WriteFile(t, filepath.Join(dir, file), c.localize(t, text, task.mounts))
		}
	}
	return task
}

// ending is how a Job's pod ended.
type ending struct {
	// step is the last container that ran.
	step string
	code int
}

// runPod runs the containers of a Job's next pod in turn, until one fails.
// meddle, unless nil, gets the first one while it runs.
func (c *cluster) runPod(t *testing.T, job string, meddle func(*testenv.Process)) (end ending) {
	t.Helper()
	pod, objects := c.pendingPod(t, "batch.kubernetes.io/job-name="+job), c.objects(t)
	status := map[string]any{"phase": "Succeeded"}
	for _, kind := range []string{"initContainer", "container"} {
		var statuses []any
		for _, container := range pod.Get("spec." + kind + "s").Array() {
			if end.code != 0 {
				break
			}
			process := c.start(t, c.task(t, pod, container, objects))
			if meddle != nil {
				meddle(process)
				meddle = nil
			}
			end = ending{container.Get("name").String(), process.ExitCode(t)}
			if end.code < 0 {
				end.code = killed
			}
			statuses = append(statuses, json.RawMessage(fmt.Sprintf(`{"name": %q, "state": {"terminated": {"exitCode": %d}}}`, end.step, end.code)))
		}
		status[kind+"Statuses"] = statuses
	}
	if end.code != 0 {
		status["phase"] = "Failed"
		// Dated back, so that the controller's pause before a retry is already over.
		status["conditions"] = json.RawMessage(`[{"type": "Ready", "status": "False", "lastTransitionTime": "2000-01-01T00:00:00Z"}]`)
	}
	patch, err := json.Marshal(map[string]any{"status": status})
	if err != nil {
		t.Fatal(err)
	}
	c.kubectl(t, "patch", "pod", pod.Get("metadata.name").String(), "--subresource=status", "--type=merge", "--patch", string(patch))
	return end
}

// killed is a container's exit code after SIGKILL.
const killed = 137

// wantPod runs a Job's next pod and checks how it ends.
func (c *cluster) wantPod(t *testing.T, job string, want ending, meddle func(*testenv.Process)) {
	t.Helper()
	if got := c.runPod(t, job, meddle); got != want {
		t.Fatalf("the pod of %s ended with %v, want %v", job, got, want)
	}
}

// wantVerdict waits for the Job controller to finish a Job, and checks its reason.
func (c *cluster) wantVerdict(t *testing.T, job, want string) {
	t.Helper()
	var got string
	testenv.Eventually(t, job+" is over", func() bool {
		got = c.get(t, "job", job).Get("status.conditions.0.reason").String()
		return got != ""
	})
	if got != want {
		t.Fatalf("%s ended for the reason %s, want %s", job, got, want)
	}
}

package faults

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/meander/meander/test/testenv"
)

// natsCluster is one NATS server or several, each a process.
type natsCluster struct {
	t     *testing.T
	url   string
	nodes []*natsNode
}

type natsNode struct {
	t            *testing.T
	config, disk string
	*testenv.Process
}

func startNATS(t *testing.T, size int) *natsCluster {
	t.Helper()
	c := &natsCluster{t: t}
	var urls, routes []string
	for range size {
		urls, routes = append(urls, testenv.Address(t)), append(routes, testenv.Address(t))
	}
	for n := range size {
		dir := t.TempDir()
		node := &natsNode{t: t, config: filepath.Join(dir, "nats.conf"), disk: filepath.Join(dir, "disk")}
		config := fmt.Sprintf("server_name: \"%d\"\nlisten: %q\njetstream {store_dir: %q}\n", n, urls[n], node.disk)
		if size > 1 {
			config += fmt.Sprintf("cluster {name: test, listen: %q, routes: [\"nats://%s\"]}\n", routes[n], strings.Join(routes, `", "nats://`))
		}
		check(t, os.WriteFile(node.config, []byte(config), 0o600))
		node.start()
		c.nodes = append(c.nodes, node)
	}
	c.url = "nats://" + strings.Join(urls, ",nats://")
	return c
}

func (n *natsNode) start() {
	testenv.Eventually(n.t, "NATS is ready", func() bool {
		if n.Process == nil || n.Ended() { // as when a client had its port for a moment
			n.Process = testenv.Start(n.t, exec.Command(self(n.t), "nats", n.config))
		}
		return strings.Contains(n.Output(), "Server is ready")
	})
}

// restart kills every node, and starts them again with their disks or without.
func (c *natsCluster) restart(wipe bool) {
	for _, node := range c.nodes {
		node.Kill()
		if wipe {
			check(c.t, os.RemoveAll(node.disk))
		}
	}
	for _, node := range c.nodes {
		node.start()
	}
}

// ask does something with JetStream, again and again until it works.
func (c *natsCluster) ask(what string, do func(context.Context, jetstream.JetStream) error) {
	c.t.Helper()
	testenv.Eventually(c.t, what, func() bool {
		conn, err := nats.Connect(c.url)
		if err != nil {
			return false
		}
		defer conn.Close()
		js, err := jetstream.New(conn)
		ctx, cancel := context.WithTimeout(c.t.Context(), 2*time.Second)
		defer cancel()
		return err == nil && do(ctx, js) == nil
	})
}

// await waits for a state of the stream, and returns it.
func (c *natsCluster) await(what string, holds func(*jetstream.StreamInfo) bool) (info *jetstream.StreamInfo) {
	c.t.Helper()
	c.ask(what, func(ctx context.Context, js jetstream.JetStream) error {
		stream, err := js.Stream(ctx, "MEANDER")
		if err != nil {
			return err
		}
		if info, err = stream.Info(ctx, jetstream.WithSubjectFilter(">")); err == nil && !holds(info) {
			return io.ErrNoProgress
		}
		return err
	})
	return info
}

// awaitQueued waits until a run has tasks on the queue.
func (c *natsCluster) awaitQueued(run string) {
	c.t.Helper()
	c.await(run+" is queued", func(info *jetstream.StreamInfo) bool {
		for subject := range info.State.Subjects {
			if strings.HasPrefix(subject, "meander.work."+run+"~") {
				return true
			}
		}
		return false
	})
}

func (c *natsCluster) awaitEmpty() {
	c.t.Helper()
	c.await("the queue is empty", func(info *jetstream.StreamInfo) bool { return info.State.Msgs == 0 })
}

// leader waits until the stream is on every node, and returns the one that leads it.
func (c *natsCluster) leader() *natsNode {
	info := c.await("the stream is on every node", func(info *jetstream.StreamInfo) bool {
		peers := info.Cluster.Replicas
		return info.Cluster.Leader != "" && len(peers) == len(c.nodes)-1 &&
			!slices.ContainsFunc(peers, func(peer *jetstream.PeerInfo) bool { return !peer.Current })
	})
	n, err := strconv.Atoi(info.Cluster.Leader)
	check(c.t, err)
	return c.nodes[n]
}

func (c *natsCluster) publish(subject, message string) {
	c.ask("the queue takes a message", func(ctx context.Context, js jetstream.JetStream) error {
		_, err := js.Publish(ctx, subject, []byte(message))
		return err
	})
}

// gate stands between meander and MinIO, and can answer in MinIO's place.
type gate struct {
	url       string
	intercept atomic.Pointer[func(http.ResponseWriter, *http.Request) bool]
}

func startGate(t *testing.T, s3 *testenv.S3) *gate {
	g := &gate{}
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: s3.Address})
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if intercept := g.intercept.Load(); intercept == nil || !(*intercept)(w, r) {
			proxy.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(front.Close)
	g.url = front.URL
	return g
}

// onWrite has answer deal with every write to a key that contains part.
func (g *gate) onWrite(part string, answer http.HandlerFunc) {
	intercept := func(w http.ResponseWriter, r *http.Request) bool {
		caught := r.Method == http.MethodPut && strings.Contains(r.URL.Path, part)
		if caught {
			_, _ = io.Copy(io.Discard, r.Body) // only then does the server notice a client's death
			answer(w, r)
		}
		return caught
	}
	g.intercept.Store(&intercept)
}

func (g *gate) open() { g.intercept.Store(nil) }

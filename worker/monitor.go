package worker

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// Monitor serves a worker's /healthz, /readyz and /metrics. A worker is healthy
// while it lives, since no restart fixes an outage of NATS or the store, and ready
// while it is connected and not stopping.
type Monitor struct {
	http.ServeMux
	ready   atomic.Pointer[func() bool]
	tasks   *prometheus.CounterVec
	seconds prometheus.Histogram
	busy    prometheus.Gauge
}

// NewMonitor returns a Monitor for one worker's Options.
func NewMonitor() *Monitor {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	metrics := promauto.With(prometheus.WrapRegistererWithPrefix("meander_worker_", registry))
	m := &Monitor{
		tasks: metrics.NewCounterVec(prometheus.CounterOpts{
			Name: "tasks_total", Help: "Tasks taken from the queue, by what became of them.",
		}, []string{"outcome"}),
		seconds: metrics.NewHistogram(prometheus.HistogramOpts{
			Name: "task_seconds", Help: "Time that a task took to be done.", Buckets: prometheus.ExponentialBuckets(0.01, 4, 10),
		}),
		busy: metrics.NewGauge(prometheus.GaugeOpts{Name: "busy", Help: "1 while the worker has a task."}),
	}
	for _, result := range []outcome{done, retried, failed, uncomputable, interrupted, refused, dropped} {
		m.tasks.WithLabelValues(string(result)) // so that a first failure shows as an increase
	}
	metrics.NewGaugeFunc(prometheus.GaugeOpts{Name: "connected", Help: "1 while the worker is ready for tasks."}, func() float64 {
		if m.isReady() {
			return 1
		}
		return 0
	})

	m.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	m.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	m.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		if !m.isReady() {
			http.Error(w, "not connected to NATS, or stopping", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	return m
}

func (m *Monitor) isReady() bool {
	ready := m.ready.Load()
	return ready != nil && (*ready)()
}

func (m *Monitor) readyWhen(ready func() bool) {
	if m != nil {
		m.ready.Store(&ready)
	}
}

func (m *Monitor) begin() {
	if m != nil {
		m.busy.Set(1)
	}
}

func (m *Monitor) end(result outcome, took time.Duration) {
	if m == nil {
		return
	}
	m.busy.Set(0)
	m.tasks.WithLabelValues(string(result)).Inc()
	if result == done {
		m.seconds.Observe(took.Seconds())
	}
}

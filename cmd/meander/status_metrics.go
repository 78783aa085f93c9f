package main

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/support/store"
	"github.com/meander/meander/shard"
)

// writeMetrics writes the health of each sweep in Prometheus's text format.
func writeMetrics(ctx context.Context, w io.Writer, runs store.Store) error {
	histories, err := shard.ReadHistories(ctx, runs)
	if err != nil {
		return err
	}
	var succeeded, gates, data, exported strings.Builder
	for _, sweep := range slices.Sorted(maps.Keys(histories)) {
		history, label := histories[sweep], "sweep="+labelValue(sweep)
		if finished := history.LastSuccess(); !finished.IsZero() {
			fmt.Fprintf(&succeeded, "meander_last_success_timestamp_seconds{%s} %d\n", label, finished.Unix())
		}
		if finished := history.ByFinish(); len(finished) > 0 {
			failed := 0
			if finished[0].Verdict.Blocks() {
				failed = 1
			}
			fmt.Fprintf(&gates, "meander_gate_failed{%s} %d\n", label, failed)
		}
		for _, age := range history[0].Data {
			fmt.Fprintf(&data, "meander_data_timestamp_seconds{%s,dataset=%s} %d\n", label, labelValue(age.Dataset), age.Time.Unix())
		}
		if last, err := history.LastExport(ctx, runs); err != nil {
			return err
		} else if !last.IsZero() {
			fmt.Fprintf(&exported, "meander_last_export_timestamp_seconds{%s} %d\n", label, last.Unix())
		}
	}
	_, err = io.WriteString(w, gauge("meander_last_success_timestamp_seconds", "When the sweep's latest complete run finished.", &succeeded)+
		gauge("meander_gate_failed", "1 if the sweep's latest run has failed its gate.", &gates)+
		gauge("meander_data_timestamp_seconds", "The time of the newest interaction or, without times, when the data last changed.", &data)+
		gauge("meander_last_export_timestamp_seconds", "When lists were last exported for use.", &exported))
	return err
}

func gauge(name, help string, samples fmt.Stringer) string {
	return fmt.Sprintf("# HELP %s %s\n# TYPE %[1]s gauge\n%[3]s", name, help, samples)
}

func labelValue(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(text) + `"`
}

// serveMetrics answers /metrics from the store until ctx ends.
func serveMetrics(ctx context.Context, address string, runs store.Store) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fault.Inputf("--listen: %w", err)
	}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	routes.HandleFunc("GET /metrics", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
		if err := writeMetrics(r.Context(), w, runs); err != nil {
			slog.Warn("cannot read the store", "error", err)
			http.Error(w, "cannot read the store; the log says why", http.StatusServiceUnavailable)
		}
	})
	return serveHTTP(ctx, listener, routes)
}

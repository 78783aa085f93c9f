package explore

import (
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/meander/meander/internal/base/fault"
)

//go:embed page
var page embed.FS

// suggestions is how many users or items the page offers for what has been typed.
const suggestions = 12

// Handler serves the page, and the answers that it asks for.
func (e *Explorer) Handler(site Site) http.Handler {
	overview := e.overview(site)
	files, _ := fs.Sub(page, "page") // fails only for an invalid name

	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(files))
	mux.Handle("GET /api/run", answer(func(*http.Request) (any, error) { return overview, nil }))
	mux.Handle("GET /api/users", answer(func(r *http.Request) (any, error) {
		return e.Users(r.Context(), r.FormValue("cell"), r.FormValue("prefix"), suggestions)
	}))
	mux.Handle("GET /api/items", answer(func(r *http.Request) (any, error) {
		return e.Items(r.Context(), r.FormValue("cell"), r.FormValue("text"), suggestions)
	}))
	mux.Handle("GET /api/user", answer(func(r *http.Request) (any, error) {
		return e.User(r.Context(), r.FormValue("cell"), r.FormValue("user"))
	}))
	mux.Handle("GET /api/list", answer(func(r *http.Request) (any, error) {
		k, err := strconv.Atoi(r.FormValue("k"))
		if err != nil {
			return nil, fault.Inputf("k is %q, but must be a whole number", r.FormValue("k"))
		}
		return e.List(r.Context(), Query{Cell: r.FormValue("cell"), User: r.FormValue("user"), Items: r.Form["item"], K: k, Zoom: r.Form["zoom"]})
	}))
	return guard(mux, append([]string{"localhost"}, site.Hosts...))
}

// answer serves a result as JSON, or its error as plain text.
func answer(get func(*http.Request) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		result, err := get(r)
		switch {
		case errors.Is(err, fault.ErrInput):
			http.Error(w, err.Error(), http.StatusBadRequest)
		case err != nil:
			http.Error(w, err.Error(), http.StatusInternalServerError)
		default:
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(result) // fails only if the browser has gone
		}
	}
}

// guard keeps other sites from reading the answers, and the page from loading
// anything from them.
//
// A site that points its own name at this address (DNS rebinding) would pass
// for the page's origin, but its requests carry that name.
func guard(next http.Handler, hosts []string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")

		name := (&url.URL{Host: r.Host}).Hostname()
		_, notAddress := netip.ParseAddr(name)
		if notAddress != nil && !slices.ContainsFunc(hosts, func(host string) bool { return strings.EqualFold(host, name) }) {
			http.Error(w, "meander explore does not answer under this name; start it with --host NAME to allow one", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	}
}

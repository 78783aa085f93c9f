# Every target compiles with the same settings, so that all share one build cache.
export CGO_ENABLED := 0
export GOFLAGS := $(GOFLAGS) -trimpath -buildvcs=false

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
LDFLAGS = -ldflags '-X main.version=$(VERSION)'

# install
BINDIR ?= $(or $(shell go env GOBIN),$(shell go env GOPATH | cut -d: -f1)/bin)
# dist
DIST ?= dist
PLATFORMS ?= linux/amd64 linux/arm64 darwin/arm64
SHIPPED = README.md CHANGELOG.md docs examples deploy k8s
SHA256 = $(if $(shell command -v sha256sum),sha256sum,shasum -a 256)
# soak
FAULTS ?= 200
SEED ?= 1
# race: the scripts of cmd/meander take the planner, the queue, the worker and the models through one process.
CONCURRENT = ./cmd/meander ./coordinator ./worker/... ./shard/... ./reducer ./explore \
	./formats/dataset ./formats/result ./formats/table ./internal/base/parallel ./internal/science/split ./internal/support/store \
	./internal/science/model/bpr ./internal/science/model/neighbor

.PHONY: build quick test race lint demo bench soak install dist clean

build:
	go build $(LDFLAGS) -o bin/meander ./cmd/meander

# Leaves out the tests that need a server, another program or real data.
quick:
	go test -short ./...

# Never cached: many tests run the binary, whose sources go test does not track.
test:
	go test -count=1 -timeout 20m ./...

# The race detector needs a C compiler; meander itself does not. The script on hubs is too large for it.
race:
	CGO_ENABLED=1 go test -race -count=1 -timeout 20m -skip TestScript/hubs $(CONCURRENT)

# The cache is this checkout's own: a shared one replays findings under another checkout's paths, which no exclusion matches.
lint:
	GOLANGCI_LINT_CACHE='$(CURDIR)/bin/.lint' golangci-lint run ./...
	go vet ./...
	tsc --project jsconfig.json

demo: build
	rm -rf demo/data demo/runs
	bin/meander generate --out demo/data
	bin/meander run examples/demo.yaml --store demo/runs

bench:
	go run ./bench

soak:
	go test ./test/faults -count=1 -run TestSoak -timeout 60m -v -args -faults $(FAULTS) -seed $(SEED)

install:
	go build $(LDFLAGS) -o '$(BINDIR)/meander' ./cmd/meander
	@echo 'Installed $(BINDIR)/meander'
	@case ":$$PATH:" in *':$(BINDIR):'*) ;; *) echo 'Add $(BINDIR) to your PATH to run it by name.' ;; esac

dist:
	mkdir -p '$(DIST)'
	rm -f '$(DIST)'/meander-*.tar.gz
	set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*}; arch=$${platform#*/}; name=meander-$(VERSION)-$$os-$$arch; \
		GOOS=$$os GOARCH=$$arch go build $(LDFLAGS) -o '$(DIST)'/$$name/meander ./cmd/meander; \
		cp -R $(SHIPPED) '$(DIST)'/$$name; \
		rm -f '$(DIST)'/$$name/deploy/.env; \
		tar -C '$(DIST)' -czf '$(DIST)'/$$name.tar.gz $$name; \
		rm -r '$(DIST)'/$$name; \
	done
	cd '$(DIST)' && $(SHA256) meander-*.tar.gz > SHA256SUMS && cat SHA256SUMS

clean:
	rm -rf bin dist demo

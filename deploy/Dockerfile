# From the root of a clone:
#   docker build -f deploy/Dockerfile --build-arg VERSION=$(git describe --tags --always) -t meander .
FROM --platform=$BUILDPLATFORM golang:1.27 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
ARG VERSION=dev
RUN GOARCH=$TARGETARCH make build VERSION=$VERSION
RUN mkdir -p /image/tmp /image/work && chmod 1777 /image/tmp && chown 65532:65532 /image/work

FROM scratch
COPY --from=build /image/ /
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /src/bin/meander /usr/local/bin/
USER 65532:65532
WORKDIR /work
ENV MEANDER_CACHE=/tmp/cache
ENTRYPOINT ["/usr/local/bin/meander"]

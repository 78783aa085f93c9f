# NATS, MinIO and two workers on one host. The three secrets come from deploy/.env: see docs/hosts.md.
name: meander

x-meander: &meander
  image: meander
  build: {context: .., dockerfile: deploy/Dockerfile}
  cap_drop: [ALL]
  depends_on: [nats, minio]
  environment:
    MEANDER_NATS: nats://nats:4222
    MEANDER_NATS_TOKEN: ${MEANDER_NATS_TOKEN:?set it in deploy/.env}
    MEANDER_STORE: s3://meander/runs
    AWS_ENDPOINT_URL_S3: http://minio:9000
    AWS_REGION: us-east-1
    AWS_ACCESS_KEY_ID: ${MINIO_ROOT_USER:?set it in deploy/.env}
    AWS_SECRET_ACCESS_KEY: ${MINIO_ROOT_PASSWORD:?set it in deploy/.env}

services:
  nats:
    image: nats:2.15.3
    command: [--config, /etc/nats/nats.conf, --store_dir, /data]
    environment:
      MEANDER_NATS_TOKEN: ${MEANDER_NATS_TOKEN:?set it in deploy/.env}
    volumes:
      - ./nats.conf:/etc/nats/nats.conf:ro
      - nats:/data
    restart: unless-stopped

  minio:
    image: quay.io/minio/minio:RELEASE.2025-01-20T14-49-07Z
    # On a single drive, a folder is a bucket.
    entrypoint: [sh, -c, "mkdir -p /data/meander && exec minio server --address :9000 /data"]
    environment:
      MINIO_ROOT_USER: ${MINIO_ROOT_USER:?set it in deploy/.env}
      MINIO_ROOT_PASSWORD: ${MINIO_ROOT_PASSWORD:?set it in deploy/.env}
      MINIO_BROWSER: "off"
      MINIO_UPDATE: "off"
    ports: ["127.0.0.1:9000:9000"]
    volumes:
      - minio:/data
    restart: unless-stopped

  worker:
    <<: *meander
    command: [worker, --grace=40s]
    stop_grace_period: 60s
    deploy: {replicas: 2}
    restart: unless-stopped

  # For single commands: docker compose run --rm meander status
  meander:
    <<: *meander
    profiles: [command]
    working_dir: /work
    volumes:
      - ${MEANDER_WORK:-..}:/work:ro

volumes:
  nats:
  minio:

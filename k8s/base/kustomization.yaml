# What every deployment shares. Apply an overlay, which adds the store and the sweep.
# The Secret "meander" is yours to create: see docs/kubernetes.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: meander

resources:
  - namespace.yaml
  - nats.yaml
  - worker.yaml
  - status.yaml
  - nightly.yaml
  - rerun.yaml
  - network.yaml

labels:
  - pairs: {app.kubernetes.io/name: meander}
    includeTemplates: true

configMapGenerator:
  - name: meander-nats
    files: [nats.conf]
  - name: meander-settings
    literals:
      - MEANDER_NATS=nats://meander-nats:4222
      - MEANDER_LOG_FORMAT=json
      - MEANDER_CACHE=/tmp/cache
      - MEANDER_CACHE_SIZE=10GiB
      - TMPDIR=/tmp
      # The CronJob's arguments. SWEEP_NAME is the name inside sweep.yaml.
      - SWEEP_NAME=nightly
      - FAIL_IF=ndcg<-10%
      - KEEP_RUNS=14

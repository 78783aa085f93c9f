# Data, runs and exports on one volume that all pods mount. Change the image, claim.yaml and sweep.yaml.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: meander

resources: [../../base, claim.yaml]

patches:
  - path: mounts.yaml

images:
  - {name: meander, newName: registry.example.com/meander, newTag: "dev"}

configMapGenerator:
  - name: meander-sweep
    files: [sweep.yaml]
  - name: meander-settings
    behavior: merge
    literals:
      - MEANDER_STORE=/shared/runs
      - EXPORT_TO=/shared/exports/{dataset}.parquet

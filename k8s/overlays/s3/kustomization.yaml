# Data, runs and exports in an S3 bucket. Change the image, the bucket, its region and sweep.yaml.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: meander

resources: [../../base]

images:
  - {name: meander, newName: registry.example.com/meander, newTag: "dev"}

configMapGenerator:
  - name: meander-sweep
    files: [sweep.yaml]
  - name: meander-settings
    behavior: merge
    literals:
      - MEANDER_STORE=s3://meander/runs
      - EXPORT_TO=s3://meander/exports/{dataset}.parquet
      - AWS_REGION=us-east-1
      # For a server other than Amazon's:
      # - AWS_ENDPOINT_URL_S3=https://s3.example.com

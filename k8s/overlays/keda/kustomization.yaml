# Workers that follow the queue, down to none. It needs KEDA in the namespace "keda".
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: meander

resources:
  - ../s3 # or ../volume
  - scaler.yaml

patches:
  # Otherwise each apply would undo KEDA's choice.
  - target: {kind: Deployment, name: meander-worker}
    patch: '[{"op": "remove", "path": "/spec/replicas"}]'

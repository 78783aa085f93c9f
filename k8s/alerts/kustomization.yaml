# Goes with any overlay. It needs the Prometheus operator and kube-state-metrics.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: meander

resources: [monitor.yaml, rule.yaml]

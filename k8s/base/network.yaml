# Once a policy selects a pod, only what some policy allows gets in.
# Outgoing traffic is left open, as the addresses of S3 differ from site to site.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: meander-closed
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: meander}
  policyTypes: [Ingress]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: meander-nats
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/component: nats}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: meander}
      ports: [{port: client}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: meander-metrics
spec:
  podSelector:
    matchExpressions:
      - {key: app.kubernetes.io/component, operator: In, values: [status, worker]}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
      ports: [{port: metrics}]

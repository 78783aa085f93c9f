apiVersion: v1
kind: Namespace
metadata:
  name: meander
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
---
# meander never calls the Kubernetes API. The account is there to carry a workload identity for S3.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: meander
automountServiceAccountToken: false

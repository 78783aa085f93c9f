apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: meander-worker
spec:
  scaleTargetRef: {name: meander-worker}
  minReplicaCount: 0
  maxReplicaCount: 20
  pollingInterval: 15
  # Long enough to keep the workers between the run and the export, while the queue is empty.
  cooldownPeriod: 600
  # Kubernetes cannot tell a busy worker from an idle one, so it is told to remove none.
  # KEDA removes them all once the queue has been empty for cooldownPeriod.
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        scaleDown: {selectPolicy: Disabled}
  triggers:
    - type: nats-jetstream
      metadata:
        natsServerMonitoringEndpoint: meander-nats.meander.svc:8222
        account: $G
        stream: MEANDER
        consumer: workers
        # KEDA counts waiting and running tasks. A coordinator keeps about two for each worker
        # queued, so a target of one doubles the workers each round while there is work left.
        lagThreshold: "1"
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: meander-keda
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/component: nats}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: keda}
      ports: [{port: monitor}]

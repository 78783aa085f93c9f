apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: meander
spec:
  selector:
    matchExpressions:
      - {key: app.kubernetes.io/component, operator: In, values: [status, worker]}
  podMetricsEndpoints:
    - {port: metrics, interval: 2m, scrapeTimeout: 1m}

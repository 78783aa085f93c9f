apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: meander
spec:
  groups:
    - name: meander
      rules:
        - alert: MeanderNoSuccessfulRun
          # A CronJob that has never succeeded counts from its creation,
          # and one that is gone, or not watched, from the epoch.
          expr: |
            time() - (
              max(kube_cronjob_status_last_successful_time{namespace="meander", cronjob="meander-nightly"})
              or max(kube_cronjob_created{namespace="meander", cronjob="meander-nightly"})
              or vector(0)
            ) > 26 * 3600
          for: 10m
          labels:
            severity: warning
          annotations:
            summary: meander has had no successful nightly run in 26 hours
            description: See `kubectl -n meander get jobs`, then the failed step's log and `meander status RUN`.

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
          # and one that is deleted or not monitored counts from 1970, so it alerts at once.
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
        - alert: MeanderStaleData
          # The job still succeeds if the data stops arriving. Three days allows for a daily feed that arrives late.
          expr: time() - max by (sweep, dataset) (meander_data_timestamp_seconds) > 72 * 3600
          for: 10m
          labels:
            severity: warning
          annotations:
            summary: The data set {{ $labels.dataset }} has had no new interaction in three days
            description: The nightly job still runs, but on old data. Check the job that writes its input.

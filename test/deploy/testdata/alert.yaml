rule_files: [rule.yaml]
evaluation_interval: 5m

tests:
  - name: the last success is at 10 h, and another CronJob's does not count
    interval: 5m
    input_series:
      - series: kube_cronjob_created{namespace="meander", cronjob="meander-nightly"}
        values: 0+0x500
      - series: kube_cronjob_status_last_successful_time{namespace="meander", cronjob="meander-nightly"}
        values: _x120 36000+0x380
      - series: kube_cronjob_status_last_successful_time{namespace="meander", cronjob="meander-rerun"}
        values: 0+300x500
    promql_expr_test:
      - {eval_time: 36h, expr: &firing 'count(ALERTS{alertstate="firing"})', exp_samples: []}
      - {eval_time: 36h20m, expr: *firing, exp_samples: [{value: 1}]}

  - name: created at 5 h, and never a success
    interval: 5m
    input_series:
      - series: kube_cronjob_created{namespace="meander", cronjob="meander-nightly"}
        values: _x60 18000+0x440
    promql_expr_test:
      - {eval_time: 31h, expr: *firing, exp_samples: []}
      - {eval_time: 31h20m, expr: *firing, exp_samples: [{value: 1}]}

  - name: deleted at 30 h, just after a success
    interval: 5m
    input_series:
      - series: kube_cronjob_status_last_successful_time{namespace="meander", cronjob="meander-nightly"}
        values: 0+300x360
    promql_expr_test:
      - {eval_time: 30h, expr: *firing, exp_samples: []}
      - {eval_time: 31h, expr: *firing, exp_samples: [{value: 1}]}

  - name: every night succeeds, but one feed stopped at 10 h
    interval: 5m
    input_series:
      - series: kube_cronjob_status_last_successful_time{namespace="meander", cronjob="meander-nightly"}
        values: 0+300x1100
      - series: meander_data_timestamp_seconds{sweep="nightly", dataset="stopped"}
        values: 36000+0x1100
      - series: meander_data_timestamp_seconds{sweep="nightly", dataset="flowing"}
        values: 0+300x1100
    promql_expr_test:
      - {eval_time: 82h, expr: *firing, exp_samples: []}
      - {eval_time: 82h20m, expr: 'count(ALERTS{alertstate="firing", dataset="stopped"})', exp_samples: [{value: 1}]}
      - {eval_time: 82h20m, expr: *firing, exp_samples: [{value: 1}]}

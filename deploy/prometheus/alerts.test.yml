# promtool test rules deploy/prometheus/alerts.test.yml
# Each case asks for all firing alerts, so it also shows that the others keep quiet.
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: a healthy system with two gateways, one of them down
    interval: 1m
    input_series:
      - {series: 'up{job="medgist",instance="a"}', values: 1x60}
      - {series: 'up{job="medgist",instance="b"}', values: 0x60}
      - {series: medgist_redis_up, values: 1x60}
      - {series: medgist_redis_durable, values: 1x60}
      - {series: medgist_workers, values: 2x60}
      - {series: 'medgist_version_workers{version="1",mesh="2024",models="m"}', values: 2x60}
      - {series: medgist_backlog_jobs, values: 500x60}
      - {series: medgist_in_flight_jobs, values: 8x60}
      - {series: medgist_backlog_oldest_age_seconds, values: 60x60}
      - {series: 'medgist_jobs_total{status="done"}', values: 0+500x60}
      - {series: 'medgist_jobs_total{status="failed"}', values: 0+5x60}
      - {series: 'medgist_job_errors_total{code="unreadable"}', values: 0+5x60}
      - {series: 'medgist_job_errors_total{code="crashed"}', values: 3x60}
      - {series: 'medgist_retries_total{cause="lease"}', values: 0+1x60}
      - {series: medgist_redis_memory_used_bytes, values: 900x60}
      - {series: medgist_redis_memory_max_bytes, values: 0x60}
    promql_expr_test:
      - {expr: &firing 'count by (alertname) (ALERTS{alertstate="firing"})', eval_time: 60m, exp_samples: []}

  - name: the gateway stops answering
    interval: 1m
    input_series:
      - {series: 'up{job="medgist"}', values: 1x5 0x10}
    promql_expr_test:
      - {expr: *firing, eval_time: 7m, exp_samples: []}
      - {expr: *firing, eval_time: 9m, exp_samples: [{labels: '{alertname="MedgistGatewayDown"}', value: 1}]}

  - name: Redis goes away and returns
    interval: 1m
    input_series:
      - &scraped {series: 'up{job="medgist"}', values: 1x60}
      - {series: medgist_redis_up, values: 1x5 0x3 1x5}
    promql_expr_test:
      - {expr: *firing, eval_time: 8m, exp_samples: [{labels: '{alertname="MedgistRedisDown"}', value: 1}]}
      - {expr: *firing, eval_time: 12m, exp_samples: []}

  - name: no worker matters only once an article waits
    interval: 1m
    input_series:
      - *scraped
      - {series: medgist_workers, values: 0x40}
      - {series: medgist_backlog_jobs, values: 0x10 3x30}
      - {series: medgist_in_flight_jobs, values: 0x40}
      - {series: 'medgist_jobs_total{status="done"}', values: 7x40}
    promql_expr_test:
      - {expr: *firing, eval_time: 10m, exp_samples: []}
      - {expr: *firing, eval_time: 35m, exp_samples: [{labels: '{alertname="MedgistNoWorkers"}', value: 1}]}

  - name: live workers stop ending jobs
    interval: 1m
    input_series:
      - *scraped
      - {series: medgist_workers, values: 2x40}
      - {series: medgist_backlog_jobs, values: 0x40}
      - {series: medgist_in_flight_jobs, values: 4x40}
      - {series: 'medgist_jobs_total{status="done"}', values: 0+100x10 1000x30}
    promql_expr_test:
      - {expr: *firing, eval_time: 20m, exp_samples: []}
      - {expr: *firing, eval_time: 30m, exp_samples: [{labels: '{alertname="MedgistStalled"}', value: 1}]}

  - name: the backlog ages
    interval: 1m
    input_series:
      - *scraped
      - {series: medgist_backlog_oldest_age_seconds, values: 0+60x60}
    promql_expr_test:
      - {expr: *firing, eval_time: 35m, exp_samples: []}
    alert_rule_test:
      - alertname: MedgistBacklogOld
        eval_time: 45m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: The oldest article has waited for 45m 0s., remedy: Add workers.}

  - name: a fifth of the jobs fail, as two gateways report it
    interval: 1m
    input_series:
      - *scraped
      - {series: 'medgist_jobs_total{status="done",instance="a"}', values: 0+40x30}
      - {series: 'medgist_jobs_total{status="done",instance="b"}', values: 0+40x30}
      - {series: 'medgist_jobs_total{status="failed",instance="a"}', values: 0+10x30}
      - {series: 'medgist_jobs_total{status="failed",instance="b"}', values: 0+10x30}
    alert_rule_test:
      - alertname: MedgistManyFailures
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: 20% of the jobs fail.
              remedy: Read the reasons with `medgist dead list`. Most often a producer sends something new.

  - name: one bad file in a quiet hour wakes nobody
    interval: 1m
    input_series:
      - *scraped
      - {series: 'medgist_jobs_total{status="done"}', values: 0x30}
      - {series: 'medgist_jobs_total{status="failed"}', values: 0x10 1x20}
    promql_expr_test:
      - {expr: *firing, eval_time: 20m, exp_samples: []}

  - name: one article crashes its process
    interval: 1m
    input_series:
      - *scraped
      - {series: 'medgist_job_errors_total{code="crashed"}', values: 0x5 1x55}
    promql_expr_test:
      - {expr: *firing, eval_time: 8m, exp_samples: [{labels: '{alertname="MedgistJobsKilled"}', value: 1}]}
      - {expr: *firing, eval_time: 50m, exp_samples: []}

  - name: jobs are restarted without end
    interval: 1m
    input_series:
      - *scraped
      - {series: 'medgist_retries_total{cause="lease"}', values: 0+10x40}
    promql_expr_test:
      - {expr: *firing, eval_time: 10m, exp_samples: []}
      - {expr: *firing, eval_time: 30m, exp_samples: [{labels: '{alertname="MedgistManyRetries"}', value: 1}]}

  - name: Redis fills up
    interval: 1m
    input_series:
      - *scraped
      - {series: medgist_redis_memory_used_bytes, values: 500x10 750x10 990x10}
      - {series: medgist_redis_memory_max_bytes, values: 1000x32}
    promql_expr_test:
      - {expr: *firing, eval_time: 10m, exp_samples: []}
      - {expr: *firing, eval_time: 20m, exp_samples: [{labels: '{alertname="MedgistRedisNearlyFull"}', value: 1}]}
      - expr: *firing
        eval_time: 25m
        exp_samples:
          - {labels: '{alertname="MedgistRedisNearlyFull"}', value: 1}
          - {labels: '{alertname="MedgistRedisFull"}', value: 1}

  - name: Redis is not durable
    interval: 1m
    input_series:
      - *scraped
      - {series: medgist_redis_durable, values: 0x10}
    promql_expr_test:
      - {expr: *firing, eval_time: 6m, exp_samples: [{labels: '{alertname="MedgistRedisNotDurable"}', value: 1}]}

  - name: an upgrade is left half done
    interval: 1m
    input_series:
      - *scraped
      - {series: 'medgist_version_workers{version="1",mesh="2024",models="m"}', values: 1x40}
      - {series: 'medgist_version_workers{version="2",mesh="2024",models="m"}', values: 3x40}
    promql_expr_test:
      - {expr: *firing, eval_time: 10m, exp_samples: []}
      - {expr: *firing, eval_time: 35m, exp_samples: [{labels: '{alertname="MedgistMixedVersions"}', value: 1}]}

# Every gateway exports the same counts from Redis, so rules take the max over gateways and never the sum.
# docs/operations.md has a row for each alert.
groups:
  - name: medgist
    rules:
      - alert: MedgistGatewayDown
        expr: absent(up{job="medgist"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No gateway answers, so HTTP producers are refused and the other alerts are blind.
          remedy: Read the gateway's log and start it again. Workers carry on without it.

      - alert: MedgistRedisDown
        expr: max(medgist_redis_up) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The gateway cannot reach Redis.
          remedy: Run `medgist doctor`. Work resumes by itself when Redis is back.

      - alert: MedgistNoWorkers
        expr: max(medgist_workers) == 0 and max(medgist_backlog_jobs + medgist_in_flight_jobs) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Articles wait, and no worker is alive.
          remedy: Read the workers' logs and start one.

      - alert: MedgistStalled
        expr: |
          sum(max by (status) (increase(medgist_jobs_total[5m]))) == 0
          and max(medgist_backlog_jobs + medgist_in_flight_jobs) > 0
          and max(medgist_workers) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: Workers are alive and articles wait, but no job ends.
          remedy: Check Redis's memory and the workers' versions with `medgist doctor`, then restart the workers.

      - alert: MedgistBacklogOld
        expr: max(medgist_backlog_oldest_age_seconds) > 1800
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The oldest article has waited for {{ $value | humanizeDuration }}.
          remedy: Add workers.

      - alert: MedgistManyFailures
        expr: |
          max(rate(medgist_jobs_total{status="failed"}[15m]))
            / sum(max by (status) (rate(medgist_jobs_total[15m]))) > 0.1
          and max(increase(medgist_jobs_total{status="failed"}[15m])) >= 10
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the jobs fail."
          remedy: Read the reasons with `medgist dead list`. Most often a producer sends something new.

      - alert: MedgistJobsKilled
        expr: max by (code) (increase(medgist_job_errors_total{code=~"crashed|timeout|internal"}[30m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Jobs ended as `{{ $labels.code }}`, which is not the producer's mistake.
          remedy: Find them with `medgist dead list`, raise the limit that the reason names, and retry them.

      - alert: MedgistManyRetries
        expr: sum(max by (cause) (increase(medgist_retries_total[15m]))) > 50
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Jobs are restarted again and again.
          remedy: Look for workers that are killed for memory or starved of CPU.

      - alert: MedgistRedisNearlyFull
        expr: max(medgist_redis_memory_used_bytes / (medgist_redis_memory_max_bytes > 0)) > 0.7
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Redis uses {{ $value | humanizePercentage }} of its memory. New work is refused from 80%.
          remedy: Raise maxmemory, keep results for a shorter time, or add workers.

      - alert: MedgistRedisFull
        expr: max(medgist_redis_memory_used_bytes / (medgist_redis_memory_max_bytes > 0)) > 0.95
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Redis is full, and workers may be unable to store their results.
          remedy: Raise maxmemory with CONFIG SET. Nothing is lost, and work resumes by itself.

      - alert: MedgistRedisNotDurable
        expr: min(medgist_redis_durable) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: With these settings, Redis can lose accepted jobs.
          remedy: Run `medgist doctor`, which names the settings to change.

      - alert: MedgistMixedVersions
        expr: count(max by (version, mesh, models) (medgist_version_workers)) > 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Workers run different releases or models, so a result depends on who made it.
          remedy: Finish the upgrade. `medgist status` lists each worker's versions.

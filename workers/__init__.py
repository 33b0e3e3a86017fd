"""The queue: the job ledger in Redis, the Celery canvas, the HTTP gateway and the metrics."""

apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: medgist-worker
spec:
  scaleTargetRef:
    name: medgist-worker
  # Never 0: it takes a worker to unpack a batch and so to count its articles, and to restart the jobs of a dead one.
  minReplicaCount: 1
  maxReplicaCount: 20
  pollingInterval: 15
  triggers:
    # The gateway's gauge counts the waiting articles of batches too; the intake stream's length does not.
    - type: metrics-api
      metadata:
        url: http://medgist-gateway.medgist.svc:8000/metrics
        format: prometheus
        valueLocation: medgist_backlog_jobs
        targetValue: "1000"  # waiting articles for each worker

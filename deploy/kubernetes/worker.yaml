apiVersion: apps/v1
kind: Deployment
metadata:
  name: medgist-worker
spec:
  # No `replicas`: KEDA sets the number.
  selector:
    matchLabels: {app.kubernetes.io/name: medgist, app.kubernetes.io/component: worker}
  template:
    metadata:
      labels: {app.kubernetes.io/name: medgist, app.kubernetes.io/component: worker}
    spec:
      automountServiceAccountToken: false
      # Service links would put MEDGIST_… variables of their own into the environment.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      volumes:
        - {name: tmp, emptyDir: {}}
      containers:
        - name: worker
          image: medgist
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
          env:
            - name: REDIS_PASSWORD
              valueFrom: {secretKeyRef: {name: medgist, key: redis-password}}
            - name: MEDGIST_REDIS_URL
              value: redis://:$(REDIS_PASSWORD)@medgist-redis:6379/0
          # One process for each CPU requested. The default would count the node's CPUs.
          args: [worker, --concurrency, "2"]
          resources:
            requests: {cpu: "2", memory: 768Mi}
            limits: {memory: 3Gi}
          startupProbe:
            exec: {command: [medgist, doctor, --local-worker]}
            periodSeconds: 5
            timeoutSeconds: 20
            failureThreshold: 24
          livenessProbe:
            exec: {command: [medgist, doctor, --local-worker]}
            periodSeconds: 60
            timeoutSeconds: 20
            failureThreshold: 3

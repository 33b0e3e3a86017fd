apiVersion: v1
kind: Service
metadata:
  name: medgist-gateway
spec:
  selector: {app.kubernetes.io/name: medgist, app.kubernetes.io/component: gateway}
  ports:
    - {name: http, port: 8000}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: medgist-gateway
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: medgist, app.kubernetes.io/component: gateway}
  template:
    metadata:
      labels: {app.kubernetes.io/name: medgist, app.kubernetes.io/component: gateway}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8000"}
    spec:
      automountServiceAccountToken: false
      # Service links would put MEDGIST_… variables of their own into the environment.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      volumes:
        - {name: tmp, emptyDir: {}}
      containers:
        - name: gateway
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
            - name: MEDGIST_API_KEY
              valueFrom: {secretKeyRef: {name: medgist, key: api-key}}
          args: [serve, --port, "8000"]
          ports:
            - {name: http, containerPort: 8000}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 1Gi}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 5

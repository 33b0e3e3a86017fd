apiVersion: v1
kind: Service
metadata:
  name: medgist-redis
spec:
  selector: {app.kubernetes.io/name: medgist, app.kubernetes.io/component: redis}
  ports:
    - {name: redis, port: 6379}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: medgist-redis
spec:
  serviceName: medgist-redis
  # One: a replica that takes over may lack the last accepted jobs.
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: medgist, app.kubernetes.io/component: redis}
  template:
    metadata:
      labels: {app.kubernetes.io/name: medgist, app.kubernetes.io/component: redis}
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        fsGroup: 999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: redis
          image: redis:7.2-alpine
          command: [redis-server]
          args: [
            --requirepass, $(REDISCLI_AUTH), --dir, /data, --save, "",
            --appendonly, "yes", --appendfsync, always,
            --maxmemory, 2gb, --maxmemory-policy, noeviction,
          ]
          env:
            - name: REDISCLI_AUTH
              valueFrom: {secretKeyRef: {name: medgist, key: redis-password}}
          ports:
            - {name: redis, containerPort: 6379}
          # Redis takes connections while it loads its data, but answers PONG only afterwards.
          readinessProbe:
            exec: {command: [sh, -c, "redis-cli ping | grep -q PONG"]}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            tcpSocket: {port: redis}
            periodSeconds: 20
          # Twice maxmemory: Redis forks to rewrite its log.
          resources:
            requests: {cpu: 500m, memory: 4Gi}
            limits: {memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}

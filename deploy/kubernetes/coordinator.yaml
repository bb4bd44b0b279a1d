apiVersion: v1
kind: Service
metadata:
  name: coordinator
spec:
  selector: { app: leapcount-coordinator }
  ports:
    - { name: https, port: 7100 }
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: coordinator
spec:
  serviceName: coordinator
  # A database has one coordinator.
  replicas: 1
  selector:
    matchLabels: { app: leapcount-coordinator }
  template:
    metadata:
      labels: { app: leapcount-coordinator }
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        fsGroup: 65532
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: coordinator
          image: leapcount
          # With no puzzle, it runs the 10x10 campaign. --json keeps the join command out of the log.
          args: [coordinator, --json]
          env:
            - { name: LEAPCOUNT_DB, value: /data/db }
            - { name: LEAPCOUNT_LISTEN, value: "0.0.0.0:7100" }
            - { name: LEAPCOUNT_PUBLIC_URL, value: "https://coordinator:7100" }
            - { name: LEAPCOUNT_LOG_FORMAT, value: json }
          ports:
            - { name: https, containerPort: 7100 }
          # It answers only once it has checked its whole database.
          startupProbe: { grpc: { port: 7100 }, periodSeconds: 5, failureThreshold: 360 }
          readinessProbe: { grpc: { port: 7100 }, timeoutSeconds: 5 }
          livenessProbe: { grpc: { port: 7100 }, timeoutSeconds: 10, failureThreshold: 6 }
          resources:
            requests: { cpu: "1", memory: 1Gi }
            limits: { memory: 2Gi }
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: database, mountPath: /data }
  volumeClaimTemplates:
    - metadata:
        name: database
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 20Gi }

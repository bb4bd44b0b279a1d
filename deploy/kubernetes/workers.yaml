apiVersion: apps/v1
kind: Deployment
metadata:
  name: workers
spec:
  replicas: 4
  selector:
    matchLabels: { app: leapcount-worker }
  template:
    metadata:
      labels: { app: leapcount-worker }
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        fsGroup: 65532
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: worker
          image: leapcount
          args: [worker]
          env:
            - { name: LEAPCOUNT_COORDINATOR, value: "https://coordinator:7100" }
            - { name: LEAPCOUNT_TOKEN_FILE, value: /token/token }
            - { name: LEAPCOUNT_STATE_DIR, value: /spool }
            - { name: LEAPCOUNT_LOG_FORMAT, value: json }
            # A quarantine should hold for the machine, which outlives its pods.
            - name: LEAPCOUNT_NAME
              valueFrom: { fieldRef: { fieldPath: spec.nodeName } }
          # The worker takes its threads and its memory from these limits.
          resources:
            limits: { cpu: "2", memory: 2Gi }
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: token, mountPath: /token, readOnly: true }
            - { name: spool, mountPath: /spool }
      volumes:
        - name: token
          secret: { secretName: worker-token, defaultMode: 0440 }
        - name: spool
          emptyDir: {}

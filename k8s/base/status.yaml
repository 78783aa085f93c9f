# Serves the nightly job's health from the store, for Prometheus: the gate, the last export and the age of the data.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: meander-status
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/component: status}
  template:
    metadata:
      labels: {app.kubernetes.io/component: status}
    spec:
      serviceAccountName: meander
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: status
          image: meander
          imagePullPolicy: Always # so that every pod runs the same build of a tag that moves
          args: [status, "--listen=:9090"]
          env:
            # EKS sets AWS_REGION to the cluster's unless it is named here, and that would override envFrom.
            - name: AWS_REGION
              valueFrom:
                configMapKeyRef: {name: meander-settings, key: AWS_REGION, optional: true}
          envFrom:
            - configMapRef: {name: meander-settings}
            - secretRef: {name: meander}
          ports:
            - {name: metrics, containerPort: 9090}
          readinessProbe:
            httpGet: {path: /healthz, port: metrics}
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 10m, memory: 64Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {}

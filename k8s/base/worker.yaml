apiVersion: apps/v1
kind: Deployment
metadata:
  name: meander-worker
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/component: worker}
  template:
    metadata:
      labels: {app.kubernetes.io/component: worker}
    spec:
      serviceAccountName: meander
      enableServiceLinks: false
      # Longer than --grace, so that an unfinished shard is handed back and does not count as a try.
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          image: meander
          imagePullPolicy: Always # so that every pod runs the same build of a tag that moves
          args: [worker, "--listen=:9090", --grace=40s]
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
            httpGet: {path: /readyz, port: metrics}
            timeoutSeconds: 5
          # The timeout is long because a worker at its CPU limit answers slowly.
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
            failureThreshold: 6
          # The worker takes its number of threads from the CPU limit.
          resources:
            requests: {cpu: "2", memory: 4Gi, ephemeral-storage: 12Gi}
            limits: {cpu: "2", memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {}

# One server on a throw-away disk is enough: the store holds all finished work,
# and a coordinator queues again whatever NATS forgets.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: meander-nats
spec:
  replicas: 1
  # Two unclustered servers behind one Service would split the queue.
  strategy: {type: Recreate}
  selector:
    matchLabels: {app.kubernetes.io/component: nats}
  template:
    metadata:
      labels: {app.kubernetes.io/component: nats}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: nats
          image: nats:2.15.3
          args: [--config, /etc/nats/nats.conf]
          env:
            - name: MEANDER_NATS_TOKEN
              valueFrom:
                secretKeyRef: {name: meander, key: MEANDER_NATS_TOKEN}
            # NATS takes an empty token to mean that anyone may connect, but will not
            # start if a variable in its configuration holds only a line end.
            - {name: NONEMPTY_TOKEN, value: "$(MEANDER_NATS_TOKEN)\n"}
          ports:
            - {name: client, containerPort: 4222}
            - {name: monitor, containerPort: 8222}
          readinessProbe:
            httpGet: {path: /healthz, port: monitor}
          livenessProbe:
            httpGet: {path: "/healthz?js-enabled-only=true", port: monitor}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/nats, readOnly: true}
            - {name: data, mountPath: /data}
      volumes:
        - name: config
          configMap: {name: meander-nats}
        - name: data
          emptyDir: {sizeLimit: 2Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: meander-nats
spec:
  selector: {app.kubernetes.io/component: nats}
  ports:
    - {name: client, port: 4222, targetPort: client}
    - {name: monitor, port: 8222, targetPort: monitor}

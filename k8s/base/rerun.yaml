# The Job for reruns. A bare Job would start when applied and could never be updated, so it
# is kept as the template of a CronJob that never fires. docs/kubernetes.md shows how to start it.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: meander-rerun
spec:
  suspend: true
  schedule: "@yearly"
  jobTemplate:
    spec:
      backoffLimit: 0
      podFailurePolicy:
        rules:
          - action: Ignore
            onPodConditions: [{type: DisruptionTarget}]
      template:
        metadata:
          labels: {app.kubernetes.io/component: coordinator}
        spec:
          restartPolicy: Never
          serviceAccountName: meander
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            runAsUser: 65532
            runAsGroup: 65532
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: rerun
              image: meander
              imagePullPolicy: Always # so that every pod runs the same build of a tag that moves
              args: [rerun, "$(RUN)", --timeout=6h]
              env:
                - {name: RUN, value: ""}
                # EKS sets AWS_REGION to the cluster's unless it is named here, and that would override envFrom.
                - name: AWS_REGION
                  valueFrom:
                    configMapKeyRef: {name: meander-settings, key: AWS_REGION, optional: true}
              envFrom:
                - configMapRef: {name: meander-settings}
                - secretRef: {name: meander}
              resources:
                requests: {cpu: "1", memory: 2Gi, ephemeral-storage: 12Gi}
                limits: {memory: 8Gi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: tmp, mountPath: /tmp}
          volumes:
            - name: tmp
              emptyDir: {}

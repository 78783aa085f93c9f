# Each night: run, compare, export, prune. A step starts only if the one before it succeeded,
# and a retried pod goes through them again, which repeats no finished shard.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: meander-nightly
spec:
  schedule: "0 2 * * *"
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 21600
  failedJobsHistoryLimit: 3
  jobTemplate:
    spec:
      backoffLimit: 3
      # Ends the Job before the next night's is due.
      activeDeadlineSeconds: 79200
      podFailurePolicy:
        rules:
          # A failed gate (3) or wrong input (64) would only fail again.
          - action: FailJob
            onExitCodes: {operator: In, values: [3, 64]}
          # A drained or lost node does not count as a try.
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
          initContainers:
            - &step
              name: run
              image: meander
              imagePullPolicy: Always # so that every pod runs the same build of a tag that moves
              args: [run, /etc/meander/sweep.yaml, --frozen, --timeout=6h]
              env:
                # All pods of one Job share a run, and the next Job starts a new one.
                - name: MEANDER_RUN
                  valueFrom:
                    fieldRef: {fieldPath: "metadata.labels['batch.kubernetes.io/job-name']"}
                # EKS sets AWS_REGION to the cluster's unless it is named here, and that would override envFrom.
                - name: AWS_REGION
                  valueFrom:
                    configMapKeyRef: {name: meander-settings, key: AWS_REGION, optional: true}
              envFrom:
                - configMapRef: {name: meander-settings}
                - secretRef: {name: meander}
              resources:
                requests: {cpu: "1", memory: 4Gi, ephemeral-storage: 12Gi}
                limits: {memory: 8Gi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: sweep, mountPath: /etc/meander, readOnly: true}
                - {name: tmp, mountPath: /tmp}
            - <<: *step
              name: compare
              args: [compare, "$(SWEEP_NAME)@previous", "$(MEANDER_RUN)", "--fail-if=$(FAIL_IF)"]
            - <<: *step
              name: export
              args: [export, "$(MEANDER_RUN)", --cell=best, --if-latest, "--out=$(EXPORT_TO)", --timeout=2h]
          containers:
            - <<: *step
              name: prune
              args: [prune, "--name=$(SWEEP_NAME)", "--keep=$(KEEP_RUNS)"]
          volumes:
            - name: sweep
              configMap: {name: meander-sweep}
            - name: tmp
              emptyDir: {}

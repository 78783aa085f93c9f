apiVersion: apps/v1
kind: Deployment
metadata:
  name: meander-worker
spec:
  template:
    spec:
      securityContext: {fsGroup: 65532, fsGroupChangePolicy: OnRootMismatch}
      volumes:
        - name: shared
          persistentVolumeClaim: {claimName: meander-shared}
      containers:
        - {name: worker, volumeMounts: [{name: shared, mountPath: /shared}]}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: meander-status
spec:
  template:
    spec:
      securityContext: {fsGroup: 65532, fsGroupChangePolicy: OnRootMismatch}
      volumes:
        - name: shared
          persistentVolumeClaim: {claimName: meander-shared}
      containers:
        - {name: status, volumeMounts: [{name: shared, mountPath: /shared}]}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: meander-nightly
spec:
  jobTemplate:
    spec:
      template:
        spec:
          securityContext: {fsGroup: 65532, fsGroupChangePolicy: OnRootMismatch}
          volumes:
            - name: shared
              persistentVolumeClaim: {claimName: meander-shared}
          # List these in the order in which they run: a patch reorders what it lists.
          initContainers:
            - {name: run, volumeMounts: [{name: shared, mountPath: /shared}]}
            - {name: compare, volumeMounts: [{name: shared, mountPath: /shared}]}
            - {name: export, volumeMounts: [{name: shared, mountPath: /shared}]}
          containers:
            - {name: prune, volumeMounts: [{name: shared, mountPath: /shared}]}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: meander-rerun
spec:
  jobTemplate:
    spec:
      template:
        spec:
          securityContext: {fsGroup: 65532, fsGroupChangePolicy: OnRootMismatch}
          volumes:
            - name: shared
              persistentVolumeClaim: {claimName: meander-shared}
          containers:
            - {name: rerun, volumeMounts: [{name: shared, mountPath: /shared}]}

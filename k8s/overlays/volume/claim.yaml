apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: meander-shared
spec:
  # Set storageClassName if the default class cannot be mounted on several nodes.
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 100Gi}

# The volume's top folder must be writable by user or group 65532. The pods' fsGroup sees to that
# on few shared volumes, and not on NFS, EFS, Azure Files or Filestore: see docs/kubernetes.md.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: meander-shared
spec:
  # Set storageClassName if the default class cannot be mounted on several nodes.
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 100Gi}

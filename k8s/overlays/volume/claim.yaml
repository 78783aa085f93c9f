# The volume's top folder must be writable by user or group 65532. The pods' fsGroup does not
# apply to NFS, EFS, Azure Files or Filestore, so set the owner yourself: see docs/kubernetes.md.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: meander-shared
spec:
  # Set storageClassName if the default class cannot be mounted on several nodes.
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 100Gi}

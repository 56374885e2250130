# For: kubectl patch pvc orders --subresource=status --patch-file claim-status-patch.yaml
# The status block alone is checked too. Conversion to Pulumi needs the name.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: orders
  namespace: shop
status:
  capacity:
    storage: 10Gi
  allocatedResources:
    storage: 20Gi
  allocatedResourceStatuses:
    storage: NodeResizePending

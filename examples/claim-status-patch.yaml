# For: kubectl patch pvc orders --subresource=status --patch-file claim-status-patch.yaml
status:
  capacity:
    storage: 10Gi
  allocatedResources:
    storage: 20Gi
  allocatedResourceStatuses:
    storage: NodeResizePending

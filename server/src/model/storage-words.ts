// Quick screens that spare work on text which has nothing to do with storage. Each errs towards yes.

/** A manifest with one of these is parsed, as for `claimName: data` or `volumeMounts:`. */
export const MANIFEST_WORDS =
  /storage\.k8s\.io|volumeClaimTemplate|claimName|accessModes|volume(?:Mounts|Devices)["']?:|kubestow:/;

/** A chart's values with one of these are reported if they do not parse, as for `existingClaim: data`. */
export const VALUES_WORDS = /storageClass|accessMode|existingClaim|persistence/;

/** Any text with one of these may declare storage, as `storageClassName: fast` and `pvc:` do. */
export const DECLARING_WORDS = /storage|accessMode|claim|persist|pvc|SnapshotClass/i;

/** A build's fault is reported if a key or a kind has one of these, as `volumes` and `CSIDriver` do. */
export const KEY_OR_KIND_WORDS = /storage|persisten|volume|claim|pvc|accessMode|^CSI/i;

/** Completion and hover look for a declared object in text with one of these, as for `size: 1Gi`. */
export const EDITING_WORDS = /storage|size|capacity|accessMode|claim|persist|volume|class|pvc|substitute/i;

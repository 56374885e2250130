/** A claim with no findings. */
export const CLAIM = `apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 10Gi
`;

/** One `invalid-value` error on line 6, with a safe fix that gives CLAIM. */
export const REFUSED_CLAIM = CLAIM.replace('ReadWriteOnce', 'readwriteonce');

/** One `tiny-size` warning on line 9. */
export const TINY_CLAIM = CLAIM.replace('10Gi', '5000m');

/** No finding on 1.25, and an `unavailable-field` error on the newest release. */
export const OLD_CLAIM = `${CLAIM}status:\n  resizeStatus: ''\n`;

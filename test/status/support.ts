import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { stringify } from 'yaml';
import { statusReport, statusSummaries } from '../../server/src/service';
import { diagnose, open } from '../support/fixtures';

export const DRIVER = 'disk.csi.example.com';
export const FINALIZER = 'external-attacher/disk-csi-example-com';
export const TIME = '2026-03-04T10:00:00Z';

export const yaml = (...objects) =>
  objects
    .map((object) => stringify(object, { version: '1.1', lineWidth: 0, aliasDuplicateObjects: false }))
    .join('---\n');
export const hashed = (node, handle = 'vol-1', driver = DRIVER) =>
  `csi-${createHash('sha256')
    .update(handle + driver + node)
    .digest('hex')}`;
export const holds = (type, message?) => ({ type, status: 'True', message });
export const rpc = (code, detail = 'no') => `rpc error: code = ${code} desc = ${detail}`;

export function claim({ request = '10Gi', metadata = {}, spec = {}, status = undefined } = {}) {
  const wanted = {
    accessModes: ['ReadWriteOnce'],
    resources: { requests: { storage: request } },
    storageClassName: 'fast',
    ...spec,
  };
  return {
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { name: 'db', namespace: 'shop', ...metadata },
    spec: wanted,
    status,
  };
}

/** A claim that holds 10Gi of the volume `pv-1`. */
export function bound({ status = {}, spec = {}, ...rest } = {}) {
  return claim({
    ...rest,
    spec: { volumeName: 'pv-1', ...spec },
    status: { phase: 'Bound', capacity: { storage: '10Gi' }, ...status },
  });
}

export function volume({ metadata = {}, spec = {}, status = undefined } = {}) {
  const offered = {
    capacity: { storage: '10Gi' },
    accessModes: ['ReadWriteOnce'],
    storageClassName: 'fast',
    csi: { driver: DRIVER, volumeHandle: 'vol-1' },
    ...spec,
  };
  return { apiVersion: 'v1', kind: 'PersistentVolume', metadata: { name: 'pv-1', ...metadata }, spec: offered, status };
}

export function attachment({ node = 'node-a', metadata = {}, spec = {}, status = undefined } = {}) {
  const wanted = { attacher: DRIVER, nodeName: node, source: { persistentVolumeName: 'pv-1' }, ...spec };
  return {
    apiVersion: 'storage.k8s.io/v1',
    kind: 'VolumeAttachment',
    metadata: { name: hashed(node), creationTimestamp: TIME, ...metadata },
    spec: wanted,
    status,
  };
}

export const named = (apiVersion, kind, name, rest = {}) => ({ apiVersion, kind, metadata: { name }, ...rest });
export const storageClass = (rest = {}) =>
  named('storage.k8s.io/v1', 'StorageClass', 'fast', { provisioner: DRIVER, ...rest });

export function pod(spec = {}, status = undefined) {
  const volumes = [{ name: 'data', persistentVolumeClaim: { claimName: 'db' } }];
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'web', namespace: 'shop' },
    spec: { volumes, ...spec },
    status,
  };
}

export const findings = diagnose;

/** Every finding, as `severity code: underlined text`. */
export const found = (text, options?) =>
  findings(text, options).map(({ severity, code, under }) => `${severity} ${code}: ${under}`);

/** Checks that there is exactly this one finding, and that its message matches. */
export function assertOnly(text, expected, message = /./, options = undefined) {
  assert.deepEqual(found(text, options), [expected]);
  assert.match(findings(text, options)[0].message, message);
}

export const assertQuiet = (text, options?) => assert.deepEqual(found(text, options), []);
export const lenses = (text, options?) =>
  [...statusSummaries(open(text, options).file)].map(({ headline }) => headline);
export const reportOf = (text, options?) => statusReport([open(text, options).file]);
export const problemOf = (text, options?) => reportOf(text, options).troubled[0].problems[0];

/** The object as a cluster would hand it out. */
export const live = (object, metadata = {}) => ({
  ...object,
  metadata: {
    uid: `uid-${object.kind}-${object.metadata.name}`,
    creationTimestamp: TIME,
    ...object.metadata,
    ...metadata,
  },
});

export const minutesLater = (minutes) =>
  new Date(Date.parse(TIME) + minutes * 60_000).toISOString().replace('.000', '');

export function event({ kind, metadata: { name, namespace, uid } }, reason, message, minutes = 1) {
  return {
    apiVersion: 'v1',
    kind: 'Event',
    metadata: {
      name: `${name}.${reason}.${minutes}`,
      namespace: namespace ?? 'default',
      uid: `uid-${reason}-${minutes}`,
    },
    involvedObject: { kind, name, namespace, uid },
    reason,
    message,
    lastTimestamp: minutesLater(minutes),
  };
}

/** The objects as kubectl prints whole kinds. */
export const list = (...items) => yaml({ apiVersion: 'v1', items, kind: 'List', metadata: { resourceVersion: '' } });

// A pod's volumes, mounts and devices. The live suite holds the errors to the real server.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { stringify } from 'yaml';
import { diagnose, fixed } from '../support/fixtures';
import { documents, pvc } from '../support/storage';

const claimed = (name, claimName = name) => ({ name, persistentVolumeClaim: { claimName } });
const mounts = (...names) => ({ volumeMounts: names.map((name, index) => ({ name, mountPath: `/${index}` })) });
const device = (name) => ({ volumeDevices: [{ name, devicePath: '/dev/xvda' }] });
const podSpec = (uses, volumes) => ({ containers: [{ name: 'app', image: 'app', ...uses }], volumes });
const pod = (uses, ...volumes) =>
  stringify({ apiVersion: 'v1', kind: 'Pod', metadata: { name: 'app' }, spec: podSpec(uses, volumes) });
const set = (uses, claimSpec = {}) =>
  stringify({
    apiVersion: 'apps/v1',
    kind: 'StatefulSet',
    metadata: { name: 'db' },
    spec: {
      selector: { matchLabels: { app: 'db' } },
      template: { spec: podSpec(uses, undefined) },
      volumeClaimTemplates: [
        {
          metadata: { name: 'data' },
          spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } }, ...claimSpec },
        },
      ],
    },
  });
const found = (text, options?) =>
  diagnose(text, options).map(({ severity, code, under }) => `${severity} ${code} ${under}`);

describe('findings', () => {
  for (const [name, text, expected, options] of [
    ['a mount of no volume', pod(mounts('logs'), claimed('data')), 'error undefined-volume logs'],
    [
      'the same in a pod with no claim',
      pod(mounts('logs'), { name: 'tmp', emptyDir: {} }),
      'error undefined-volume logs',
    ],
    ['a device of no volume', pod(device('raw'), claimed('data')), 'error undefined-volume raw'],
    ['a mount of no template', set(mounts('dta')), 'error undefined-volume dta'],
    ['the same where the server accepts it', set(mounts('dta')), 'warning undefined-volume dta', { release: 33 }],
    ['two sources', pod({}, { ...claimed('data'), emptyDir: {} }), 'error conflicting-fields persistentVolumeClaim'],
    ['a repeated name', pod({}, claimed('data'), claimed('data', 'other')), 'error duplicate-value data'],
    [
      'a repeated path',
      pod(mounts('a', 'b'), claimed('a'), claimed('b')).replace('/1', '/0'),
      'error duplicate-value /0',
    ],
    [
      'a mount that is also a device',
      pod({ ...mounts('data'), ...device('data') }, claimed('data')),
      'error conflicting-fields data',
    ],
    ['a device that is no claim', pod(device('tmp'), { name: 'tmp', emptyDir: {} }), 'error invalid-value tmp'],
    [
      'a mounted Block claim',
      documents(pvc('data', { volumeMode: 'Block' }), pod(mounts('data'), claimed('data'))),
      'warning volume-mode-mismatch data',
    ],
    ['a Filesystem template as a device', set(device('data')), 'warning volume-mode-mismatch data'],
    [
      'one claim as two volumes',
      pod(mounts('a', 'b'), claimed('a', 'data'), claimed('b', 'data')),
      'warning claim-listed-twice data',
    ],
  ])
    test(name, () => assert.deepEqual(found(text, options), [expected]));
});

describe('no finding', () => {
  for (const [name, text, options] of [
    ['one volume mounted twice', pod(mounts('data', 'data'), claimed('data'))],
    ['a Block template as a device', set(device('data'), { volumeMode: 'Block' })],
    ['a device of a claim that is not known', pod(device('data'), claimed('data'))],
    ['a volume whose name is a variable', pod(mounts('logs'), claimed('${NAME}', 'data'))],
    [
      'volumes that a template adds',
      `${pod(mounts('logs'), claimed('data'))}    {{- toYaml .Values.volumes | nindent 4 }}\n`,
    ],
    ['a patch that nothing marks', pod(mounts('logs'), claimed('data')).replace(/ +image: app\n/, '')],
    ['a second volume of a claim that nothing mounts', pod(mounts('a'), claimed('a', 'data'), claimed('b', 'data'))],
    [
      'one claim as two volumes from 1.35',
      pod(mounts('a', 'b'), claimed('a', 'data'), claimed('b', 'data')),
      { release: 35 },
    ],
  ])
    test(name, () => assert.deepEqual(found(text, options), []));
});

test("a mount that gives the claim's name is offered the volume's", () => {
  const text = (name) => pod(mounts(name), claimed('data', 'postgres'));
  assert.equal(fixed(text('postgres'), 'undefined-volume'), text('data'));
});

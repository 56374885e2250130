import assert from 'node:assert/strict';
import { fixAll } from '../../server/src/service';
import { describe, test } from 'node:test';
import { suppressionFixes } from '../../server/src/service';
import { applyTextEdits, diagnose, fixed, open } from '../support/fixtures';
import { attachment, claim, listOf, storageClass } from '../support/manifests';

const crlf = (text) => text.replaceAll('\n', '\r\n');

/** Each fix is tried on the plain text, with CRLF, and inside a List, where all is indented further. */
function fixes(name, code, before, after, title) {
  test(name, () => {
    const isObject = before.startsWith('apiVersion');
    for (const wrap of [(text) => text, crlf, ...(isObject ? [(text) => listOf([storageClass(), text])] : [])]) {
      assert.equal(fixed(wrap(before), code, title), wrap(after));
    }
  });
}

describe('quick fixes', () => {
  fixes(
    'nearest key',
    'unknown-field',
    claim({ spec: '  "volumeMod": Block # raw\n' }),
    claim({ spec: '  "volumeMode": Block # raw\n' }),
  );
  fixes(
    'nearest value',
    'invalid-value',
    claim({ spec: "  volumeMode: 'Blok' # raw\n" }),
    claim({ spec: "  volumeMode: 'Block' # raw\n" }),
  );
  fixes('an abbreviated mode', 'invalid-value', claim().replace('ReadWriteOnce', 'RWO'), claim());
  fixes(
    'quote a boolean',
    'wrong-type',
    storageClass('parameters:\n  a: on # keep\n'),
    storageClass('parameters:\n  a: "on" # keep\n'),
  );
  fixes(
    'quote a number as written',
    'wrong-type',
    storageClass('parameters: {mode: 0770}\n'),
    storageClass('parameters: {mode: "0770"}\n'),
  );
  fixes(
    "quote a condition's status",
    'wrong-type',
    'status:\n  conditions:\n  - {type: Resizing, status: false}\n',
    'status:\n  conditions:\n  - {type: Resizing, status: "False"}\n',
  );
  fixes(
    'unquote a boolean',
    'wrong-type',
    storageClass('allowVolumeExpansion: "true"\n'),
    storageClass('allowVolumeExpansion: true\n'),
  );
  fixes('make a list', 'wrong-type', claim().replace('[ReadWriteOnce]', 'ReadWriteOnce'), claim());
  fixes('GB to G', 'invalid-quantity', claim({ size: '25GB' }), claim({ size: '25G' }), /25G$/);
  fixes('GB to Gi', 'invalid-quantity', claim({ size: '"25GB"' }), claim({ size: '"25Gi"' }), /25Gi$/);
  fixes('m to Mi', 'tiny-size', claim({ size: '500m' }), claim({ size: '500Mi' }));
  fixes('migrate an apiVersion', 'unavailable-api-version', attachment({ version: 'v1alpha1' }), attachment());
  fixes('a kind', 'unknown-kind', claim().replace('PersistentVolumeClaim', 'pvc'), claim());

  fixes(
    'move a key down',
    'unknown-field',
    claim({ rest: 'storageClassName: fast # SSD\n' }),
    claim({ spec: '  storageClassName: fast # SSD\n' }),
  );
  fixes('move a key up', 'unknown-field', storageClass().replace('provisioner', '  provisioner'), storageClass());
  fixes(
    'move a block with its comments',
    'unknown-field',
    claim({ spec: '  labels:\n    # who pays\n    team: a\n  volumeName: v\n' }),
    claim({ metadata: '  labels:\n    # who pays\n    team: a\n', spec: '  volumeName: v\n' }),
  );
  fixes('move a size into its empty parent', 'unknown-field', claim().replace('      storage', '    storage'), claim());
  fixes('move a size into a missing parent', 'unknown-field', claim().replace('    requests:\n  ', ''), claim());

  fixes(
    'add a field',
    'missing-field',
    storageClass('# end\n').replace('provisioner: csi.example.com\n', ''),
    storageClass('# end\n'),
  );
  fixes('add nested fields', 'missing-field', claim().replace(/ {2}resources:[^]*/, ''), claim());
  fixes(
    'fill an empty key',
    'missing-field',
    claim().replace(/ {2}resources:[^]*/, '  resources: # size\n'),
    claim().replace('resources:', 'resources: # size'),
  );
  fixes('fill an empty list', 'missing-field', claim().replace('ReadWriteOnce', ''), claim());

  const status = (body) => `status:\n  phase: Bound\n${body}  capacity: {storage: 1Gi}\n`;
  fixes(
    'rewrite resizeStatus',
    'unavailable-field',
    status('  resizeStatus: NodeExpansionFailed # stuck\n'),
    status('  allocatedResourceStatuses: # stuck\n    storage: NodeResizeInfeasible\n'),
  );
  fixes('drop an idle resizeStatus', 'unavailable-field', status('  resizeStatus: ""\n'), status(''));

  const beta = '    volume.beta.kubernetes.io/storage-class: fast\n';
  fixes(
    'replace the beta annotation',
    'deprecated-annotation',
    claim({ metadata: `  annotations:\n${beta}` }),
    claim({ spec: '  storageClassName: fast\n' }),
  );
  fixes(
    'replace it among others, with its quotes and comment',
    'deprecated-annotation',
    claim({ metadata: `  annotations:\n${beta.replace('fast', "'fast' # SSD")}    a: b\n` }),
    claim({ metadata: '  annotations:\n    a: b\n', spec: "  storageClassName: 'fast' # SSD\n" }),
  );
  fixes(
    "add a snapshot's group",
    'dropped-field',
    claim({ spec: '  dataSource: {kind: VolumeSnapshot, name: a}\n' }),
    claim({ spec: '  dataSource: {kind: VolumeSnapshot, name: a, apiGroup: snapshot.storage.k8s.io}\n' }),
  );

  test("new lines follow the file's indentation", () => {
    const wide = (text) => text.replace(/^ +/gm, (indent) => indent.repeat(2));
    assert.equal(fixed(wide(claim().replace(/ {2}resources:[^]*/, '')), 'missing-field'), wide(claim()));
  });

  test('JSON stays JSON', () => {
    const json = (spec) =>
      JSON.stringify({ apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name: 'a' }, spec }, null, 2);
    const after = JSON.parse(fixed(json({ accessModes: ['ReadWriteOnce'] }), 'missing-field'));
    assert.deepEqual(after.spec, { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } });
  });

  test('a silencing comment clears its finding, on the line or in the file', () => {
    const text = crlf(claim({ size: '5' }));
    const { file } = open(text);
    const [line, whole] = suppressionFixes(file.sourceFile, 'tiny-size', 8).map(({ edits }) =>
      applyTextEdits(text, edits),
    );
    assert.equal(line, text.replace('      storage', '      # kubestow: disable-next-line tiny-size\r\n      storage'));
    assert.deepEqual([...diagnose(line), ...diagnose(whole)], []);
  });
});

describe('fix all', () => {
  const allFixed = (text) => {
    const { service, file } = open(text);
    const result = fixAll(file);
    assert.equal(service.snapshot.sourceFile(file.uri).text, text);
    return result;
  };

  test('applies what has one answer, also where one fix uncovers the next', () => {
    const before = storageClass('AllowVolumeExpansion: "true"\nparameters: {a: 1, b: no}\n').replace('/v1', '/v1beta1');
    assert.equal(allFixed(before), storageClass('allowVolumeExpansion: true\nparameters: {a: "1", b: "no"}\n'));
  });

  test('leaves a choice to the user', () => {
    const text = claim({ size: '25GB', spec: '  volumeMode: Blok\n' }).replace('  accessModes: [ReadWriteOnce]\n', '');
    assert.equal(allFixed(text), text);
  });
});

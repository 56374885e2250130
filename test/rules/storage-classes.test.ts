// `storageClasses` in the configuration.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { classListFix } from '../../server/src/service';
import { applyTextEdits, diagnose, fixed } from '../support/fixtures';
import { documents, project, pv, pvc, sc, statefulSet, uriOf } from '../support/storage';

const listing = { files: { '.kubestow.yaml': 'storageClasses: [fast, standard]\n' } };
const of = (storageClassName) => pvc('data', { storageClassName });
const found = (text) => diagnose(text, listing).map(({ severity, code, under }) => `${severity} ${code} ${under}`);

const CLUSTER =
  'apiVersion: postgresql.cnpg.io/v1\nkind: Cluster\nmetadata: {name: db}\nspec:\n  storage: {size: 1Gi, storageClass: gold}\n';
const RELEASE = `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: app}
spec:
  chart: {spec: {chart: app-template}}
  values:
    persistence:
      data: {type: persistentVolumeClaim, accessMode: ReadWriteOnce, size: 1Gi, storageClass: gold}
`;

for (const [form, text] of Object.entries({
  'a claim': of('gold'),
  'a claim template': statefulSet('db', { storageClassName: 'gold' }),
  'a volume': pv('disk', { storageClassName: 'gold' }),
  "an operator's resource": CLUSTER,
  'Helm values': RELEASE,
}))
  test(`an unknown class is a warning in ${form}`, () => {
    assert.deepEqual(found(text), ['warning unknown-storage-class gold']);
    assert.deepEqual(diagnose(text), []);
  });

test('a class that is listed, defined, shared with a volume, empty or a variable is not', () => {
  const pair = documents(of('manual'), pv('disk', { storageClassName: 'manual' }));
  for (const text of [of('fast'), documents(sc('gold'), of('gold')), pair, of(''), of('${CLASS}')])
    assert.deepEqual(found(text), []);
});

test('a misspelt class is offered the right one', () => {
  assert.equal(fixed(of('standrad'), 'unknown-storage-class', /"standard"/, listing), of('standard'));
});

describe('the fix that writes the list', () => {
  const files = {
    'a.yaml': of('gold'),
    'db/b.yaml': CLUSTER.replace('gold', 'local'),
    'other/.kubestow.yaml': '',
    'other/c.yaml': of('theirs'),
  };
  const onClass = {
    line: of('gold')
      .split('\n')
      .findIndex((line) => line.includes('gold')),
    character: 0,
  };
  const fixIn = (path, configuration?) =>
    classListFix(project({ ...files, '.kubestow.yaml': configuration }).view(uriOf(path)), onClass);
  const LIST = 'storageClasses:\n  - gold\n  - local\n';

  test('creates the configuration, from the files that it would apply to', () => {
    assert.deepEqual(fixIn('a.yaml').creates, [{ uri: uriOf('.kubestow.yaml'), text: LIST }]);
  });

  for (const [path, before, after] of [
    ['a.yaml', '# ours', `# ours\n${LIST}`],
    ['a.yaml', 'rules: {}\n', `rules: {}\n${LIST}`],
    ['.kubestow.yaml', 'storageClasses:\n', LIST],
    ['.kubestow.yaml', 'storageClasses: [local]\n', 'storageClasses: [local, gold]\n'],
    ['a.yaml', 'storageClasses:\n- fast # SSD\nrules: {}\n', 'storageClasses:\n- fast # SSD\n- gold\nrules: {}\n'],
  ])
    test(`from ${path}, extends ${JSON.stringify(before)}`, () => {
      const { uri, edits } = fixIn(path, before);
      assert.deepEqual([uri, applyTextEdits(before, edits)], [uriOf('.kubestow.yaml'), after]);
    });
});

// In these files of the real engine, every secret value starts with "marker". The export was made with --show-secrets.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readFixture } from '../pulumi/support';
import { folderWith, kubestow } from '../support/cli';
import { documents, pv, pvc } from '../support/storage';

const exported = JSON.parse(readFixture('../data/previews/secrets-export.json'));
const resources = exported.deployment.resources.filter(({ type }) => type !== 'kubernetes:core/v1:Secret');
const preview = JSON.parse(readFixture('../data/previews/secrets-refused.json'));
const previewed = new Set(preview.steps.map(({ urn }) => urn));
const deletions = exported.deployment.resources
  .filter(({ urn }) => !previewed.has(urn))
  .map((oldState) => ({ op: 'delete', urn: oldState.urn, oldState }));

const FILES = {
  'export.json': JSON.stringify(exported, undefined, 4),
  // As jq -c prints it, with a finding right after a secret value.
  'compact.json': JSON.stringify({ deployment: { resources } }, (key, value) =>
    key === 'parameters' ? { ...value, typo: 'a' } : value,
  ),
  'preview.json': JSON.stringify({ ...preview, steps: [...preview.steps, ...deletions] }, undefined, 4),
  'edited.yaml': documents(pv('disk'), pvc('data', { metadata: { namespace: 'sec' }, accessModes: ['ReadWriteMany'] })),
};
const ALL = ['export.json', 'compact.json', 'preview.json'];

for (const [args, formats] of [
  [['check', ...ALL], 'text json sarif github'],
  [['list', ...ALL], 'text json csv'],
  [['graph', ...ALL], 'mermaid svg'],
  [['explain', ...ALL], 'text json'],
  [['plan', '--pulumi', 'preview.json'], 'text json markdown'],
  [['plan', 'edited.yaml', '--against', 'export.json'], 'text json markdown'],
  [['check', 'edited.yaml', '--against', 'compact.json'], 'text sarif'],
]) {
  test(`no secret value is printed by ${args.join(' ')}`, (t) => {
    const cwd = folderWith(t, FILES);
    for (const format of formats.split(' ')) {
      const { status, stdout, stderr } = kubestow([...args, '--format', format], { cwd });
      assert.ok(status < 2 && stdout !== '', stderr);
      assert.doesNotMatch(stdout + stderr, /marker-(?!end|start)/, format);
    }
  });
}

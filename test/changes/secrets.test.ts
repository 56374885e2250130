// An edit of a Secret is judged like any other, without its values.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findings, fluxKustomization } from '../builds/support';
import { documents, pvc } from '../support/storage';
import { since } from './support';

const files = ({ NAME = 'notes', SIZE = '8Gi' }) => ({
  'sync.yaml': documents(
    fluxKustomization('app', {
      path: './app',
      prune: true,
      postBuild: { substituteFrom: [{ kind: 'Secret', name: 'vars' }] },
    }),
    `apiVersion: v1\nkind: Secret\nmetadata: {name: vars}\nstringData: {NAME: ${NAME}, SIZE: ${SIZE}}\n`,
  ),
  'app/claim.yaml': pvc('${NAME}', { size: '${SIZE}' }),
});
const codesAfter = (values) => since(files({}), files(values)).map(({ severity, code }) => `${severity} ${code}`);

test('a smaller size is refused, and the same size in other units is no edit', () => {
  assert.deepEqual(codesAfter({ SIZE: '2Gi' }), ['error claim-shrinks']);
  assert.deepEqual(codesAfter({ SIZE: '8192Mi' }), []);
});

test('another name is not passed in silence', () => {
  assert.deepEqual(codesAfter({ NAME: 'pages' }), ['error edit-not-judged']);
});

test('a value that the server refuses is reported where it is used', () => {
  const [{ file, code, message }, ...others] = findings(files({ SIZE: '8GB' }));
  assert.deepEqual([file, code, others], ['app/claim.yaml', 'invalid-quantity', []]);
  assert.match(message, /comes from the Secret "vars", so it is not shown/);
});

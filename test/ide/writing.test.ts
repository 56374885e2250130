import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { HELP_PROVIDERS } from '../../server/src/service';
import { diagnose } from '../support/fixtures';
import { sc } from '../support/storage';
import { accept, ATTACHMENT, CLAIM, hoverAt, itemsAt, labelsAt } from './support';

const HELP = { providers: HELP_PROVIDERS };

describe('accepting a key opens the next list only if that has items', () => {
  const opening = (text, files) =>
    Object.fromEntries(
      itemsAt(text, { ...HELP, suggestCommand: 'suggest', files }).map(({ label, command }) => [
        label,
        command !== undefined,
      ]),
    );
  const holds = (text, expected, files) => {
    const found = opening(text, files);
    assert.deepEqual(Object.fromEntries(Object.keys(expected).map((key) => [key, found[key]])), expected);
  };

  test('by the catalog', () => {
    holds('apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  $0', {
      name: false,
      labels: false,
      annotations: true,
    });
    holds(`${CLAIM}spec:\n  $0`, { accessModes: true, resources: true, volumeMode: true });
    holds('status:\n  attached: false\n  attachError:\n    $0', { message: false, errorCode: true, time: true });
    holds('$0', { apiVersion: true, kind: true });
  });
  test('by the workspace', () => {
    holds(`${ATTACHMENT}spec:\n  $0`, { nodeName: false });
    holds(`${CLAIM}spec:\n  $0`, { storageClassName: false });
    holds(`${CLAIM}spec:\n  $0`, { storageClassName: true }, { 'class.yaml': sc('fast') });
  });
});

test('errorCode offers the gRPC codes by name, and hover names them', () => {
  const failing = (code) => `${ATTACHMENT}status:\n  attachError:\n    errorCode: ${code}`;
  assert.equal(accept(failing('Not$0'), 'NotFound (5)'), failing('5$0'));
  assert.match(hoverAt(failing('$08')).text, /ResourceExhausted/);
});

describe('below the dash of a list of maps', () => {
  for (const pad of ['  ', '    ']) {
    const status = (...lines) => `${CLAIM}status:\n  conditions:\n${lines.map((line) => pad + line).join('\n')}`;
    test(`a key that the item lacks goes into it (dash at ${pad.length})`, () => {
      assert.equal(labelsAt(status('- type: Resizing', '$0'))[0], 'status');
      assert.equal(accept(status('- type: Resizing', 'sta$0'), 'status'), status('- type: Resizing', '  status: $0'));
      const two = ['- type: Resizing', '  status: "True"'];
      assert.equal(accept(status(...two, '$0'), 'lastTransitionTime'), status(...two, '  lastTransitionTime: $0'));
    });
  }
  test('a key that it has starts the next', () => {
    const selector = (...lines) => `${CLAIM}spec:\n  selector:\n    matchExpressions:\n      ${lines.join('\n      ')}`;
    assert.equal(accept(selector('- key: a', '$0'), 'operator'), selector('- key: a', '  operator: $0'));
    assert.equal(accept(selector('- key: a', '$0'), 'key'), selector('- key: a', '- key: $0'));
  });
  test("a condition's type and status come first, as required", () => {
    assert.deepEqual(labelsAt(`${CLAIM}status:\n  conditions:\n  - $0`).slice(0, 2).sort(), ['status', 'type']);
    assert.match(hoverAt(`${CLAIM}status:\n  conditions:\n  - ty$0pe: Resizing`).text, /required/);
  });
});

describe('a StatefulSet', () => {
  const set = (spec) => `apiVersion: apps/v1\nkind: StatefulSet\nmetadata:\n  name: db\nspec:\n${spec}`;
  const mounting = (name) =>
    set(
      `  template:\n    spec:\n      containers:\n      - volumeMounts:\n        - name: ${name}\n  volumeClaimTemplates:\n  - metadata: {name: data}\n`,
    );

  test('is offered volumeClaimTemplates once that is begun', () => {
    assert.equal(accept(set('  vol$0'), 'volumeClaimTemplates', HELP), set('  volumeClaimTemplates:\n    - $0'));
    assert.deepEqual([labelsAt(set('  $0'), HELP), labelsAt(set('  rep$0'), HELP)], [[], []]);
    assert.match(hoverAt(set('  volume$0ClaimTemplates: []'), HELP).text, /Each pod gets a claim/);
  });
  test("has its templates' names completed and explained in mounts", () => {
    assert.deepEqual(labelsAt(mounting('$0'), HELP), ['data']);
    assert.match(hoverAt(mounting('da$0ta'), HELP).text, /`data-db-0`/);
  });
});

test("a misspelt phase in a bare status is a finding, and another kind's phase is none", () => {
  assert.match(diagnose('status:\n  phase: Bonud\n')[0].message, /Bound/);
  assert.deepEqual(diagnose('status:\n  phase: Running\n'), []);
});

import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { pvc } from '../support/storage';
import { codeOf, configure, diagnostics, eventually, execute, openFile, test } from './harness/host';

const resizing = (name, state) =>
  pvc(name, {
    size: '20Gi',
    volumeName: `${name}-disk`,
    status: { phase: 'Bound', capacity: { storage: '10Gi' }, allocatedResourceStatuses: { storage: state } },
  });

async function statusLenses(uri) {
  const lenses = await execute('vscode.executeCodeLensProvider', uri);
  return lenses.filter(({ command }) => command.command === 'kubestow.explainStatus');
}

test('a lens above status says where a resize stands, until it is switched off', async () => {
  const { document, uri } = await openFile('lens.yaml', resizing('lens', 'NodeResizePending'));
  const lens = await eventually(async () => (await statusLenses(uri))[0]);
  assert.equal(lens.command.title, 'Resizing 10Gi → 20Gi: waiting for a pod to mount it');
  assert.equal(document.lineAt(lens.range.start).text, 'status:');
  await configure('status.codeLens', false);
  await eventually(async () => (await statusLenses(uri)).length === 0);
});

test('the hover on status lists the steps and marks the current one', async () => {
  const { uri, position } = await openFile(
    'steps.yaml',
    resizing('steps', 'NodeResizePending').replace('status:', () => 'sta$0tus:'),
  );
  const hover = await eventually(async () => (await execute('vscode.executeHoverProvider', uri, position))[0]);
  assert.match(hover.contents.map(({ value }) => value).join('\n'), /✓[^]*▶.*pod/);
});

test('a failed resize is a warning on the telling line, and leads the report', async () => {
  const healthy = pvc('fine', { volumeName: 'fine-disk', status: { phase: 'Bound', capacity: { storage: '1Gi' } } });
  const { document, uri } = await openFile(
    'failed.yaml',
    `${healthy}---\n${resizing('failed', 'ControllerResizeInfeasible')}`,
  );
  const warnings = (await diagnostics(uri)).filter(({ severity }) => severity === vscode.DiagnosticSeverity.Warning);
  assert.deepEqual(
    warnings.map((found) => [codeOf(found), document.getText(found.range)]),
    [['resize-infeasible', 'ControllerResizeInfeasible']],
  );
  const report = await execute('kubestow.explainStatus');
  assert.deepEqual(
    [report.troubled.map(({ name }) => name), report.healthy.map(({ name }) => name)],
    [['failed'], ['fine']],
  );
});

test('a dump pasted into a new tab is explained, though the tab has no language', async () => {
  await vscode.window.showTextDocument(
    await vscode.workspace.openTextDocument({
      content: resizing('pasted', 'ControllerResizeInfeasible'),
      language: 'plaintext',
    }),
  );
  const report = await execute('kubestow.explainStatus');
  assert.deepEqual(
    report.troubled.map(({ name }) => name),
    ['pasted'],
  );
});

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { CLAIM } from '../../support/claims';
import { redHatExtension } from '../harness/red-hat.mjs';
import { typingIn } from '../harness/typing.mjs';
import { needsWorkbench, openWorkbench } from '../harness/workbench.mjs';

const named = (name) => CLAIM.replace('name: data', `name: ${name}`);

test('untrusted, and beside the real yaml-language-server', needsWorkbench, async (t) => {
  const redHat = await redHatExtension(t);
  const modeline = `# yaml-language-server: $schema=${redHat.schema}\n`;
  const files = {
    'twice.yaml': modeline + named('twice').replace('10Gi', '25GB'),
    'two.yaml': `${modeline}${named('first')}  \n---\n${named('second')}  \n`,
    'anchor.yaml': named('&unused anchored\n  '),
    'templates/chart.yaml': `${CLAIM.replace('10Gi', '{{ .Values.size }}')}  `,
  };
  const workbench = await openWorkbench({
    files,
    settings: { ...redHat.settings, 'security.workspace.trust.startupPrompt': 'never' },
    beside: [redHat.vsix],
    trust: true,
  });
  t.after(() => workbench.close());
  const { page, problem } = workbench;
  const { keyboard } = page;
  const { labels, focused, type, atEndOf, suggest, hover } = typingIn(workbench, files);
  await page.locator('.statusbar-item', { hasText: 'Restricted Mode' }).waitFor();
  await workbench.command('View: Focus Problems');

  await workbench.step(t, 'a mistake that both find shows once, and one that only Kubestow finds stays', async () => {
    await atEndOf('twice.yaml');
    await type('  zone: a ');
    await problem('Property zone is not allowed').waitFor();
    await problem('unknown-field').waitFor({ state: 'hidden' });
    await problem('invalid-quantity').waitFor();
    await workbench.photograph('red-hat-problems');
  });

  await workbench.step(t, 'a modeline is for its own document, so a key is offered once in each', async () => {
    await workbench.openFile('two.yaml');
    const descriptions = [];
    for (const line of [11, 22]) {
      await workbench.goTo(line, 3);
      await suggest('dataSource');
      await type('volumeM');
      await focused('volumeMode').waitFor();
      assert.equal(await labels.getByText('volumeMode', { exact: true }).count(), 1);
      descriptions.push(await page.locator('.suggest-widget .monaco-list-row.focused').innerText());
      await keyboard.press('Enter');
      await type('Block ');
      await keyboard.press('Escape');
    }
    // The two describe their items differently.
    assert.notEqual(descriptions[0], descriptions[1]);
  });

  await workbench.step(t, 'its unused anchor does not hide syntax that only kubectl refuses', async () => {
    await workbench.openFile('anchor.yaml');
    await workbench.goTo(5, 3);
    await type('annotations: {docs: https://wiki/x?id=1}');
    assert.match(await hover(4, 12, 'Unused anchor'), /&unused/);
    await problem('Put this value in quotes').waitFor();
    await workbench.photograph('red-hat-anchor');
    await keyboard.press('Escape');
  });

  await workbench.step(t, 'a template in the helm language is checked', async () => {
    await atEndOf('templates/chart.yaml');
    await type('volumeMod: Block ');
    await problem('volumeMod"').waitFor();
    assert.match(await page.locator('#status\\.editor\\.mode').innerText(), /helm/i);
  });
});

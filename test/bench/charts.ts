// How soon a Helm value gets its finding, and how often a second check starts Helm.
import { execFileSync } from 'node:child_process';
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CLAIM, helmRelease } from '../helm/charts';
import { helmEnvironment, realHelm } from '../helm/support';
import { Editor, KUBESTOW, median, timed } from './client';
import { medians, ms, row, spread, table } from './report';
import { kubestow, writeFiles } from './workspaces';

const EDITS = 5;
const RELEASE = helmRelease({ persistence: { enabled: true, size: '1GB', accessModes: ['ReadWriteOnce'] } });
const lineOf = (word) => RELEASE.split('\n').findIndex((line) => line.includes(word));

/** The chart that `helm create` writes, with a claim. KUBESTOW_CHART names another that has a `persistence` block. */
function writeProject(env) {
  const root = writeFiles([
    ['app.yaml', RELEASE],
    ['charts/.keep', ''],
  ]);
  const chart = join(root, 'charts/wiki');
  if (process.env.KUBESTOW_CHART) {
    cpSync(process.env.KUBESTOW_CHART, chart, { recursive: true });
  } else {
    execFileSync(realHelm(), ['create', chart], { env: { ...process.env, ...env } });
    writeFileSync(join(chart, 'templates/claim.yaml'), CLAIM.replace(/.*wiki\.class.*\n/, ''));
  }
  return root;
}

async function editValues(root) {
  const editor = new Editor(KUBESTOW, pathToFileURL(join(root, 'app.yaml')).href);
  const size = { line: lineOf('size'), character: '      size: '.length };
  const enabled = { line: lineOf('enabled'), character: '      enabled: '.length };
  const after = (isFlagged, edit) => timed(() => Promise.all([editor.flags(size.line, isFlagged), edit()]));
  await editor.initialize(pathToFileURL(root).href);
  // The table gives a warning at once. The error comes from Helm.
  const rendered = new Promise((resolve) => {
    editor.onDiagnostics = (found) => found.some(({ severity }) => severity === 1) && resolve(found);
  });
  await editor.open(RELEASE);
  await rendered;
  const switches = [];
  const sizes = [];
  for (let count = 2; count < 2 + EDITS; count++) {
    await after(false, () => editor.edit(size, 3, `${count}Gi`));
    // Each round has a size of its own, so nothing comes from the cache.
    sizes.push(await after(true, () => editor.edit(size, 3, `${count}GB`)));
    await after(false, () => editor.edit(enabled, 4, 'false'));
    switches.push(await after(true, () => editor.edit(enabled, 5, 'true')));
  }
  await editor.close();
  return { size: median(sizes), switch: median(switches) };
}

export async function measureCharts() {
  const cleanUps = [];
  const freshHelm = () => helmEnvironment({ after: (cleanUp) => cleanUps.push(cleanUp) });
  const root = writeProject(freshHelm().env);
  const [edits, checks] = await medians(
    () => {
      Object.assign(process.env, freshHelm().env);
      return editValues(root);
    },
    () => {
      const { env, starts } = freshHelm();
      const first = kubestow(root, ['check'], { env }).time;
      const firstStarts = starts().length;
      const second = kubestow(root, ['check'], { env }).time;
      return { first, second, firstStarts, secondStarts: starts().length - firstStarts };
    },
  );
  table('A chart that Helm renders', 'Measure', 'Result', 'Budget');
  row('from an edit of a size to its finding', spread(edits, 'size'), ms(500));
  row('from switching a claim on to its finding', spread(edits, 'switch'), ms(500));
  row('the first `check`', `${spread(checks, 'first')}, ${checks.firstStarts} runs of Helm`, '');
  row('the second `check`', `${spread(checks, 'second')}, ${checks.secondStarts} runs of Helm`, '0 runs');
  for (const name of Object.keys(freshHelm().env)) delete process.env[name];
  for (const cleanUp of cleanUps) cleanUp();
}

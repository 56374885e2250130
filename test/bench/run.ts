// npm run bench [peer] [size] [cli] [gitops] [indexing] [limits] [requests]. Prints medians as Markdown tables. Needs Linux, for its memory readings.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cpus, totalmem } from 'node:os';
import { longLines, PAST_A_LIMIT } from '../support/hostile';
import { listOf } from '../support/manifests';
import { CORPUS } from '../support/fixtures';
import { KUBESTOW, KUBESTOW_IN_VS_CODE, session } from './client';
import { editRepository, writeRepository } from './gitops';
import { kubeconform, KUBECONFORM_VERSION } from './kubeconform';
import { medians, mib, ms, ratio, row, RUNS, spread, table } from './report';
import { index } from './indexing';
import { chart, LAYOUTS } from './layouts';
import { timesOfLongLines, timesPastLimits } from './limits';
import { asDocuments, healthyObjects, objects } from './objects';
import { peer, PEER_VERSION } from './peer';
import { timesOfRequests } from './requests';
import { check, run, writeFiles, writeWorkspace } from './workspaces';

function slowestOf(inputs, results) {
  const [name, time] = results.toSorted((a, b) => b[1] - a[1])[0];
  row(`the slowest of ${results.length} ${inputs}: ${name}`, ms(time));
}

const PARTS = {
  async peer() {
    const theirs = peer();
    const measures = [
      ['start', ms],
      ['keystroke', ms],
      ['completion', ms],
      ['memory', mib],
    ];
    table(
      `Beside yaml-language-server ${PEER_VERSION}`,
      '',
      'Spawn to first diagnostics',
      'Keystroke to diagnostics',
      'Completion after an edit',
      'Peak memory',
    );
    for (const [label, text] of [
      ['1 object', asDocuments(1)],
      ['2,000 objects', asDocuments(2000)],
    ]) {
      const [ours, other] = await medians(
        () => session(KUBESTOW, text, 10),
        () => session(theirs, text, 10),
      );
      row(`${label}: Kubestow`, ...measures.map(([key, unit]) => spread(ours, key, unit)));
      row(`${label}: peer`, ...measures.map(([key, unit]) => spread(other, key, unit)));
      row(`${label}: ratio`, ...measures.map(([key]) => ratio(other, ours, key)));
    }
  },

  async size() {
    const keys = ['open', 'first', 'keystroke', 'completion', 'fixes', 'hints', 'lenses', 'symbols'];
    table(
      'One List',
      'Objects',
      'Opening',
      'First keystroke',
      'Keystroke',
      'Completion',
      'Quick fixes',
      'Hints',
      'Lenses',
      'Outline',
    );
    for (const [label, make, withViews] of [
      ['', objects, true],
      [', none in trouble', healthyObjects, false],
    ]) {
      const [small, large] = await medians(
        ...[2000, 20_000].map((count) => () => session(KUBESTOW_IN_VS_CODE, listOf(make(count)), 10, withViews)),
      );
      const cells = (cell) => keys.map((key) => (key in large ? cell(key) : ''));
      row(`2,000${label}`, ...cells((key) => spread(small, key)));
      row(`20,000${label}`, ...cells((key) => spread(large, key)));
      row('Ratio', ...cells((key) => ratio(large, small, key)));
      const replayed = (result) => cells((key) => (`${key}Replayed` in result ? spread(result, `${key}Replayed`) : ''));
      if (withViews) row('2,000, replayed', ...replayed(small));
      if (withViews) row('20,000, replayed', ...replayed(large));
    }
  },

  async cli() {
    const theirs = kubeconform();
    const many = writeWorkspace(10_000);
    const one = join(many, 'app-0/0.yaml');
    const alone = join(writeWorkspace(1), 'app-0/0.yaml');
    const charts = Array.from({ length: 500 }, (_, index) => [`templates/${index}.yaml`, chart(index)]);
    const rendered = charts.map(([path, text]) => [
      path,
      text.replace(/^ *\{\{-.*\n/gm, '').replace(/\{\{.*\}\}/g, 'a'),
    ]);
    const built = writeFiles(LAYOUTS['10,000 files under 1,000 kustomizations']());
    const other = `kubeconform ${KUBECONFORM_VERSION}`;
    table('`check`', 'Input', 'Kubestow', 'Beside', 'Its time', 'Ratio');
    for (const [label, command, name, peerCommand] of [
      ['10,000 files', check(many), other, [...theirs, many]],
      ['One file', check(alone), other, [...theirs, alone]],
      ['One file', check(alone), '`node -e 0`', [process.execPath, '-e', '0']],
      ['One file, with 19 beside it', check(one), other, [...theirs, one]],
      ['10,000 files, built', check(built), 'the same, plain', check(many)],
      ['500 Helm templates', check(writeFiles(charts)), 'the same, rendered', check(writeFiles(rendered))],
    ]) {
      const [ours, beside] = await medians(
        () => run(command),
        () => run(peerCommand),
      );
      row(label, spread(ours, 'time'), name, spread(beside, 'time'), ratio(ours, beside, 'time'));
    }
  },

  async gitops() {
    const root = writeRepository(5000);
    const real = join(CORPUS, '../outside/onedr0p-home-ops');
    table('Flux repositories', 'Measure', 'Result');
    if (existsSync(real))
      row('`check` on onedr0p/home-ops', spread((await medians(() => run(check(real))))[0], 'time'));
    else row('`check` on onedr0p/home-ops', 'left out: it is not beside the corpus');
    const [plain, since, edited] = await medians(
      () => run(check(root)),
      () => run(check(root, '--since', 'HEAD'), 1),
      () => editRepository(root),
    );
    row('`check` on 5,000 files', spread(plain, 'time'));
    row('The same with `--since`', `${spread(since, 'time')}; ${ratio(since, plain, 'time')}`);
    row('Spawn to the first finding about an edit', spread(edited, 'ready'));
    row('An edit of a variable, to its finding', spread(edited, 'keystroke'));
    row('The slowest of 10 such edits', spread(edited, 'slowest'));
    row('Peak memory of the server', spread(edited, 'memory', mib));
  },

  async indexing() {
    table(
      'Indexing, then every file changed, then one removed',
      'Workspace',
      'Indexing',
      'Server memory',
      'Longest wait',
      'In the worst run',
    );
    for (const [name, layout] of Object.entries(LAYOUTS)) {
      const files = layout();
      const root = writeFiles(files);
      const paths = files.map(([path]) => path);
      const [{ time, memory, longestWait, runs }] = await medians(() => index(root, paths));
      row(name, ms(time), mib(memory), ms(longestWait), ms(Math.max(...runs.map((run) => run.longestWait))));
    }
  },

  limits() {
    table('`check` with a 512 MiB heap, one run each', 'Input', 'Time');
    for (const [name, time] of timesPastLimits()) row(name, ms(time));
    slowestOf('lines of a megabyte', [...timesOfLongLines()]);
  },

  async requests() {
    table('The slowest request to a server with a 512 MiB heap, one run each', 'Input', 'Time');
    slowestOf(
      'inputs past a limit',
      await timesOfRequests(Object.entries(PAST_A_LIMIT).map(([name, [write]]) => [name, write()])),
    );
    slowestOf('lines of a megabyte', await timesOfRequests(longLines()));
  },
};

async function main(names) {
  // Node would read these certificates at each start, which adds the same time to both sides of a ratio.
  delete process.env.NODE_EXTRA_CA_CERTS;
  const unknown = names.find((name) => !Object.hasOwn(PARTS, name));
  if (unknown) throw new Error(`There is no benchmark "${unknown}". Choose from ${Object.keys(PARTS).join(', ')}.`);
  console.log(
    `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}; medians of ${RUNS} runs`,
  );
  for (const name of names.length > 0 ? names : Object.keys(PARTS)) await PARTS[name]();
}

void main(process.argv.slice(2));

// npm run bench [peer] [size] [files] [dump] [heap] [limits] [requests]. Prints medians as Markdown tables. Needs Linux, for its memory readings.
import { cpus, totalmem } from 'node:os';
import { longLines, PAST_A_LIMIT } from '../support/hostile';
import { listOf } from '../support/manifests';
import { KUBESTOW, median, session } from './client';
import { heapOverEdits } from './heap';
import { index } from './indexing';
import { LAYOUTS } from './layouts';
import { timesOfLongLines, timesPastLimits } from './limits';
import { asDocuments, objects } from './objects';
import { peer, PEER_VERSION } from './peer';
import { timesOfRequests } from './requests';
import { check, plainParse, writeFiles, writeWorkspace } from './workspaces';

const RUNS = Number(process.env.KUBESTOW_RUNS ?? 5);

/** Takes turns between the contenders, so that a busy moment hits them all. */
async function medians(...contenders) {
  const results = contenders.map(() => []);
  for (let run = 0; run < RUNS; run++)
    for (const [at, contender] of contenders.entries()) results[at].push(await contender());
  return results.map((runs) => ({
    runs,
    ...Object.fromEntries(Object.keys(runs[0]).map((key) => [key, median(runs.map((result) => result[key]))])),
  }));
}

const figure = (value) => (value < 20 ? value.toFixed(1) : Math.round(value).toLocaleString('en'));
const [ms, mib, times] = [' ms', ' MiB', '×'].map((unit) => (value) => figure(value) + unit);
const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);

function table(title, ...headings) {
  console.log(`\n${title}\n`);
  row(...headings);
  row(...headings.map(() => '---'));
}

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
      row(`${label}: Kubestow`, ...measures.map(([key, unit]) => unit(ours[key])));
      row(`${label}: peer`, ...measures.map(([key, unit]) => unit(other[key])));
      row(`${label}: ratio`, ...measures.map(([key]) => times(other[key] / ours[key])));
    }
  },

  async size() {
    table('One List', 'Objects', 'Opening', 'Keystroke', 'Opening ÷ keystroke', 'Completion', 'Peak memory');
    for (const count of [2000, 20_000]) {
      const [{ open, keystroke, completion, memory }] = await medians(() =>
        session(KUBESTOW, listOf(objects(count)), 10),
      );
      row(figure(count), ms(open), ms(keystroke), times(open / keystroke), ms(completion), mib(memory));
    }
  },

  async files() {
    table(
      'Many files',
      'Files',
      '`check`',
      'Objects a second',
      'Plain parsing, objects a second',
      'Time ÷ plain parsing',
      'Peak memory',
      'Indexing',
      'Longest wait meanwhile',
      'Server memory',
    );
    for (const count of [1000, 10_000]) {
      const root = writeWorkspace(count);
      const [ours, floor, indexed] = await medians(
        () => check(root),
        () => plainParse(root),
        () => index(root),
      );
      const rate = ({ time }) => figure((count / time) * 1000);
      row(
        figure(count),
        ms(ours.time),
        rate(ours),
        rate(floor),
        `${(ours.time / floor.time).toFixed(2)}×`,
        mib(ours.memory),
        ms(indexed.time),
        ms(indexed.longestWait),
        mib(indexed.memory),
      );
    }
  },

  async dump() {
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
      const [root, paths] = [writeFiles(files), files.map(([path]) => path)];
      const [{ time, memory, longestWait, runs }] = await medians(() => index(root, paths));
      row(name, ms(time), mib(memory), ms(longestWait), ms(Math.max(...runs.map((run) => run.longestWait))));
    }
  },

  heap() {
    table('Live heap while editing a List of 200', 'After 1,000 edits', 'After 10,000 edits');
    row(...heapOverEdits(10_000, 200).map((size) => `${size.toFixed(1)} MiB`));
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
  const unknown = names.find((name) => !Object.hasOwn(PARTS, name));
  if (unknown) throw new Error(`There is no benchmark "${unknown}". Choose from ${Object.keys(PARTS).join(', ')}.`);
  console.log(
    `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}; medians of ${RUNS} runs`,
  );
  for (const name of names.length > 0 ? names : Object.keys(PARTS)) await PARTS[name]();
}

void main(process.argv.slice(2));

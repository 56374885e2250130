// npm run bench -- [PART…] prints medians as Markdown tables. docs/performance.md has the parts and the flags. It needs Linux.
import { execFileSync } from 'node:child_process';
import { cpus, totalmem } from 'node:os';
import { longLines, PAST_A_LIMIT } from '../support/hostile';
import { listOf } from '../support/manifests';
import { measureCharts } from './charts';
import { KUBESTOW, session } from './client';
import { editVariable, writeRepository } from './gitops';
import { timesOfLongLines, timesPastLimits } from './limits';
import { asDocuments, objects } from './objects';
import { NODE, PART_NAMES, RUNS } from './options';
import { peer, PEER_VERSION } from './peer';
import { withTools } from './pipeline';
import { medians, mib, ms, ratio, row, spread, table } from './report';
import { measureRepositories } from './repositories';
import { timesOfRequests } from './requests';
import { REFUSED_PROJECTS, SHAPES } from './shapes';
import { kubestow, writeFiles } from './workspaces';

function slowestOf(inputs, results) {
  const [name, time] = results.toSorted((a, b) => b[1] - a[1])[0];
  row(`the slowest of ${results.length} ${inputs}: ${name}`, ms(time));
}

const PARTS = {
  async keystrokes() {
    const root = writeRepository(5000);
    const [file, dump, repository] = await medians(
      () => session(KUBESTOW, asDocuments(2000), 20),
      () => session(KUBESTOW, listOf(objects(20_000)), 10),
      () => editVariable(root),
    );
    table('From a keystroke to its findings', 'In', 'Time', 'Budget');
    row('a file of 2,000 objects', spread(file, 'keystroke'), ms(20));
    row('a dump of 20,000', spread(dump, 'keystroke'), ms(200));
    row('a Flux repository of 5,000 files, with a baseline', spread(repository, 'keystroke'), ms(100));
  },

  async peer() {
    const theirs = peer();
    const text = asDocuments(2000);
    const [ours, other] = await medians(
      () => session(KUBESTOW, text, 20),
      () => session(theirs, text, 4),
    );
    table(`2,000 objects, beside yaml-language-server ${PEER_VERSION}`, 'Measure', 'Kubestow', 'Peer', 'Ratio');
    for (const [label, key, unit] of [
      ['Spawn to first findings', 'start', ms],
      ['Keystroke to findings', 'keystroke', ms],
      ['Completion after an edit', 'completion', ms],
      ['Peak memory', 'memory', mib],
    ])
      row(label, spread(ours, key, unit), spread(other, key, unit), ratio(other, ours, key));
  },

  repositories: measureRepositories,

  charts: measureCharts,

  async growth() {
    table('Ten times the input', 'Input', 'Smaller', 'Larger', 'Time', 'Memory');
    for (const [name, [count, write]] of Object.entries(SHAPES)) {
      // Each run gets a new folder and a new cache, since a fix changes the one and Helm fills the other.
      const measure = (size) => () =>
        kubestow(...write(size), { env: { ...withTools(), XDG_CACHE_HOME: writeFiles([]) } });
      const [small, large] = await medians(measure(count), measure(10 * count));
      row(
        `${count} ${name}`,
        ms(small.time),
        ms(large.time),
        ratio(large, small, 'time'),
        ratio(large, small, 'memory'),
      );
    }
  },

  limits() {
    table('`check` past a limit, one run each', 'Input', 'Time');
    for (const [name, files] of Object.entries(REFUSED_PROJECTS))
      row(name, ms(kubestow(writeFiles(files()), ['check'], { exits: [1] }).time));
    for (const [name, time] of timesPastLimits()) row(name, ms(time));
    slowestOf('lines of a megabyte', [...timesOfLongLines()]);
  },

  async requests() {
    table('The slowest request to a server with a 512 MiB heap, one run each', 'Input', 'Time');
    const pastLimits = Object.entries(PAST_A_LIMIT).map(([name, [write]]) => [name, write()]);
    slowestOf('inputs past a limit', await timesOfRequests(pastLimits));
    slowestOf('lines of a megabyte', await timesOfRequests(longLines()));
  },
};

async function main(names) {
  // Node would read these certificates at each start, which adds the same time to both sides of a ratio.
  delete process.env.NODE_EXTRA_CA_CERTS;
  const unknown = names.find((name) => !Object.hasOwn(PARTS, name));
  if (unknown) throw new Error(`There is no benchmark "${unknown}". Choose from ${Object.keys(PARTS).join(', ')}.`);
  const version = execFileSync(NODE, ['--version'], { encoding: 'utf8' }).trim();
  const machine = `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  console.log(`${machine}, Node ${version}; medians of ${RUNS} runs`);
  for (const name of names.length > 0 ? names : Object.keys(PARTS)) await PARTS[name]();
}

void main(PART_NAMES);

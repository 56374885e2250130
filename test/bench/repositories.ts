// `check`, `plan` and a keystroke on whole repositories, beside the pipeline that they replace.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { writeRepository } from './gitops';
import { hoverWhileIndexing } from './indexing';
import { OTHER_PROGRAM, REPOSITORIES } from './options';
import { pipelineOf, withTools } from './pipeline';
import { medians, mib, ratio, row, spread, table } from './report';
import { typeInRepository } from './typing';
import { kubestow, writeFiles } from './workspaces';

// This matches `storage: 10Gi` and `size: "10Gi"`, up to the first digit.
const SIZE = /^ *(?:storage|size): "?(?=[1-8]\d*[GM]i)/m;

/** The benchmark edits a file, so it works on clones. */
function repositories() {
  if (!REPOSITORIES) return [['Generated, 5,000 files', writeRepository(5000)]];
  return readdirSync(REPOSITORIES).map((name) => {
    const clone = join(writeFiles([]), name);
    execFileSync('git', ['clone', '--quiet', join(REPOSITORIES, name), clone]);
    return [basename(name), clone];
  });
}

/** The size of the first listed claim that has one written in its own file. */
function sizeToEdit(root, options) {
  for (const { file: path, line, name, size } of JSON.parse(
    kubestow(root, ['list', '--format=json'], options).stdout,
  )) {
    const text = readFileSync(join(root, path), 'utf8');
    const lines = text.split('\n');
    const index = lines.findIndex((own, at) => at >= line - 1 && SIZE.test(own) && own.includes(size));
    if (!name || index < 0) continue;
    const { length: character } = SIZE.exec(lines[index])[0];
    const own = lines[index];
    const grown = lines.with(index, `${own.slice(0, character)}9${own.slice(character + 1)}`).join('\n');
    return { path, text, grown, at: { line: index, character }, right: own[character], wrong: 'x' };
  }
  throw new Error(`No claim of ${root} has a size to edit.`);
}

export async function measureRepositories() {
  for (const [name, root] of repositories()) {
    const pipeline = pipelineOf(root);
    const files = globSync('**/*.{yaml,yml}', { cwd: root }).length;
    const cache = { env: { ...withTools(), XDG_CACHE_HOME: writeFiles([]) } };
    const check = (options = {}) => kubestow(root, ['check'], { ...cache, ...options });
    // This also fills the cache.
    const edit = sizeToEdit(root, cache);
    table(`${name}: ${files} YAML files, ${pipeline.roots} roots`, 'Measure', 'Result');

    const [first, ours, theirs] = await medians(
      () => check({ env: { ...withTools(), XDG_CACHE_HOME: writeFiles([]) } }),
      check,
      pipeline.run,
    );
    row('`check`, with no cache', spread(first, 'time'));
    row('`check`', `${spread(ours, 'time')}; ${spread(ours, 'memory', mib)}`);
    row(
      'The pipeline',
      `${spread(theirs, 'time')}; ${ratio(theirs, first, 'time')} the first, ${ratio(theirs, ours, 'time')} the second`,
    );
    if (OTHER_PROGRAM) {
      const [again, other] = await medians(check, () => check({ program: OTHER_PROGRAM }));
      row(
        '`check` of the other build',
        `${spread(other, 'time')}; ${ratio(other, again, 'time')}; ${spread(other, 'memory', mib)}`,
      );
    }

    writeFileSync(join(root, edit.path), edit.grown);
    const [checked, planned] = await medians(check, () => kubestow(root, ['plan'], cache));
    writeFileSync(join(root, edit.path), edit.text);
    row('`plan` of one grown claim', `${spread(planned, 'time')}; ${ratio(planned, checked, 'time')} a \`check\``);

    Object.assign(process.env, cache.env);
    const [typing, indexing] = await medians(
      () => typeInRepository(root, edit),
      () => hoverWhileIndexing(root),
    );
    row('A keystroke, to its finding', spread(typing, 'keystroke'));
    row('The slowest hover while it is indexed', spread(indexing, 'longestWait'));
  }
}

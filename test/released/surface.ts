// What a program or a stored file can rely on, as a list of statements about one built checkout.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'yaml';

const INPUTS = fileURLToPath(new URL('../data/released', import.meta.url));

function keysOf(value, path) {
  if (Array.isArray(value)) return value.flatMap((item) => keysOf(item, `${path}[]`));
  if (typeof value !== 'object' || value === null) return [`${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([key, inner]) => keysOf(inner, `${path}.${key}`));
}

function optionsIn(help) {
  return help
    .split(/\n {2}(?=-)/)
    .slice(1)
    .flatMap((option) => {
      const [flag] = /--[\w-]+(?: <)?/.exec(option);
      const flat = option.replace(/\s+/g, ' ');
      const choices = /choices: (.*?)(?:, default|\))/.exec(flat)?.[1].split(', ') ?? [];
      const preset = /default: ("\w+")/.exec(flat)?.[1];
      const name = flag.replace(' <', ' VALUE');
      return [
        name,
        ...choices.map((choice) => `${name} takes ${choice}`),
        ...(preset ? [`${name} defaults to ${preset}`] : []),
      ];
    });
}

const RUNS = [
  'check plain/sound.yaml',
  'check plain/refused.yaml',
  'check plain/tiny.yaml',
  'check --max-warnings 0 plain/tiny.yaml',
  'check plain/absent.yaml',
  'check --no-such-flag',
  'explain dump/stuck.yaml',
  'graph dump/stuck.yaml',
  'convert plain/sound.yaml --to go',
  'convert plain/sound.yaml --to cobol',
  'rules tiny-size',
  'rules no-such-rule',
];

export function surfaceOf(checkout) {
  const run = (line) =>
    spawnSync(process.execPath, [join(checkout, 'dist/kubestow.js'), ...line.split(' ')], {
      cwd: INPUTS,
      encoding: 'utf8',
    });
  const json = (line) => JSON.parse(run(line).stdout);
  const { commands, configuration } = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8')).contributes;
  const rules = JSON.parse(readFileSync(join(checkout, 'schemas/configuration.json'), 'utf8')).properties.rules
    .properties;
  const found = json('check --format json format-1').map(
    ({ file, line, severity, code }) => `${file.replaceAll('\\', '/')}:${line} ${severity} ${code}`,
  );
  const names = readdirSync(join(INPUTS, 'convert')).flatMap((file) =>
    Object.entries(parse(run(`convert convert/${file} --to yaml`).stdout).resources).map(
      ([key, { name = key, type }]: [string, never]) => `logical name in ${file}: ${type} ${name}`,
    ),
  );
  return [
    ...new Set([
      ...['check', 'convert', 'explain', 'graph', 'rules', 'lsp'].flatMap((command) =>
        optionsIn(run(`${command} --help`).stdout).map((option) => `${command} ${option}`),
      ),
      ...RUNS.map((line) => `${line} exits with ${run(line).status}`),
      ...keysOf(json('check --format json plain/refused.yaml'), 'check JSON '),
      ...keysOf(json('explain --format json dump/stuck.yaml'), 'explain JSON '),
      ...commands.map(({ command }) => `command ${command}`),
      ...Object.entries(configuration.properties).flatMap(([name, setting]: [string, never]) => [
        `setting ${name} defaults to ${setting.default}`,
        ...(setting.enum ?? []).map((value) => `setting ${name} takes ${value}`),
      ]),
      ...Object.keys(rules).map((code) => `rule ${code}`),
      `a project in format 1 gives ${found.join(', ')}`,
      ...names,
    ]),
  ];
}

// Runs Pulumi projects on the real engine, among them those that the command converts.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { engineTools } from '../../../scripts/lib/pulumi-engine.mjs';
import { folderWith, kubestow } from '../../support/cli';
import { startLanguageHost } from './language-host';
import { LANGUAGES, pythonHost } from './languages';

const OWN_RESOURCES = /^pulumi:|:ConfigGroup$/;

/** From the engine's event log: each step on a Kubernetes object, such as `import PersistentVolumeClaim shop/db`. */
function stepsIn(log) {
  const events = log
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  // The log of an update starts with its preview.
  const steps = events
    .slice(events.findLastIndex(({ preludeEvent }) => preludeEvent))
    .flatMap(({ resourcePreEvent }) => resourcePreEvent?.metadata ?? [])
    .filter(({ type }) => !OWN_RESOURCES.test(type));
  return steps.map(({ op, type, urn, detailedDiff }) => ({
    op,
    text: [op, type.split(':').at(-1), urn.split('::').at(-1), ...Object.keys(detailedDiff ?? {})].join(' '),
  }));
}

/** The steps whose operation is none of `ops`. */
export const stepsBesides = (steps, ...ops) => steps.filter(({ op }) => !ops.includes(op)).map(({ text }) => text);

/**
 * Starts a stack for the project in `folder`. `pulumi(command, …)` resolves to the steps that the engine planned or
 * took, and `cli(args)` to the output. `attempt(args)` resolves to `{ failed, stdout, stderr }`, also after a failure.
 */
export async function startStack(t, cluster, folder, language = 'yaml') {
  const start = await LANGUAGES[language](folder);
  const host = start && (await startLanguageHost(start));
  t.after(() => host?.stop());
  const home = folderWith(t);
  const env = {
    ...process.env,
    PATH: [engineTools(), ...(language === 'python' ? [pythonHost()] : []), process.env.PATH].join(delimiter),
    KUBECONFIG: cluster.kubeconfig,
    PULUMI_BACKEND_URL: `file://${home}`,
    PULUMI_HOME: join(home, 'home'),
    PULUMI_CONFIG_PASSPHRASE: 'test',
    PULUMI_SKIP_UPDATE_CHECK: 'true',
    PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION: 'true',
    PULUMI_SKIP_CHECKPOINTS: 'true',
    PULUMI_DEBUG_COMMANDS: 'true',
    HELM_CACHE_HOME: join(home, 'helm'),
    HELM_CONFIG_HOME: join(home, 'helm'),
    GOGC: '400',
  };

  // A wait that hangs takes five minutes, and then fails by itself.
  function attempt(args, more) {
    const attach = host && ['up', 'preview'].includes(args[0]) ? [`--client=${host.address}`] : [];
    const options = { cwd: folder, env: { ...env, ...more }, maxBuffer: 2 ** 28 };
    return new Promise((resolve) =>
      execFile(
        join(engineTools(), 'pulumi'),
        [...args, ...attach, '--non-interactive'],
        options,
        (error, stdout, stderr) => resolve({ failed: error !== null, stdout, stderr }),
      ),
    );
  }

  async function cli(args, more) {
    const { failed, stdout, stderr } = await attempt(args, more);
    assert.ok(!failed, `pulumi ${args.join(' ')} failed: ${stdout}${stderr}`);
    return stdout;
  }

  async function pulumi(command, { args = [], env: more } = {}) {
    const log = join(home, 'events.jsonl');
    const confirm = command === 'preview' ? [] : ['--yes'];
    await cli([command, '--suppress-progress', ...confirm, `--event-log=${log}`, ...args], more);
    return stepsIn(readFileSync(log, 'utf8'));
  }

  await cli(['stack', 'init', 'test']);
  return { pulumi, cli, attempt };
}

/** Converts `input`, which is a manifest or files by path, and starts a stack. Also resolves to `folder` and `notes`. */
export async function stackOf(t, cluster, input, language, flags = []) {
  const root = folderWith(t, typeof input === 'string' ? { 'in.yaml': input } : input);
  // The folder's name is one that Go takes for no module.
  const folder = join(folderWith(t), 'go');
  const path = typeof input === 'string' ? 'in.yaml' : '.';
  const converted = kubestow(['convert', path, '--to', language, '--out', folder, ...flags], { cwd: root });
  assert.equal(converted.status, 0, converted.stderr);
  return { ...(await startStack(t, cluster, folder, language)), folder, notes: converted.stderr };
}

// Converts manifests with the command, and runs the project that it writes through the real engine.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { engineTools } from '../../../scripts/lib/pulumi-engine.mjs';
import { run } from '../../sdks/support/programs';
import { folderWith, kubestow } from '../../support/cli';
import { startLanguageHost } from './language-host';
import { LANGUAGES, pythonHost } from './languages';

const OWN_RESOURCES = /^pulumi:|:ConfigGroup$/;

/** From the engine's event log: each step on a Kubernetes object, such as `import PersistentVolumeClaim shop/db`. */
function stepsIn(log) {
  const steps = log
    .trim()
    .split('\n')
    .flatMap((line) => JSON.parse(line).resourcePreEvent?.metadata ?? [])
    .filter(({ type }) => !OWN_RESOURCES.test(type));
  return steps.map(({ op, type, urn, detailedDiff }) => ({
    op,
    text: [op, type.split(':').at(-1), urn.split('::').at(-1), ...Object.keys(detailedDiff ?? {})].join(' '),
  }));
}

/** The steps whose operation is none of `ops`. */
export const stepsBesides = (steps, ...ops) => steps.filter(({ op }) => !ops.includes(op)).map(({ text }) => text);

/** Resolves to `{ pulumi, folder, notes }`. `pulumi(command, …)` resolves to the steps that the engine planned or took. */
export async function stackOf(t, cluster, manifest, language, flags = []) {
  const root = folderWith(t, { 'in.yaml': manifest });
  // The folder's name is one that Go takes for no module.
  const folder = join(root, 'go');
  const converted = kubestow(['convert', 'in.yaml', '--to', language, '--out', folder, ...flags], { cwd: root });
  assert.equal(converted.status, 0, converted.stderr);
  const start = await LANGUAGES[language](folder);
  const host = start && (await startLanguageHost(start));
  t.after(() => host?.stop());

  mkdirSync(join(root, 'state'));
  const env = {
    PATH: [engineTools(), pythonHost(), process.env.PATH].join(delimiter),
    KUBECONFIG: cluster.kubeconfig,
    PULUMI_BACKEND_URL: `file://${join(root, 'state')}`,
    PULUMI_HOME: join(root, 'home'),
    PULUMI_CONFIG_PASSPHRASE: 'test',
    PULUMI_SKIP_UPDATE_CHECK: 'true',
    PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION: 'true',
    PULUMI_SKIP_CHECKPOINTS: 'true',
    PULUMI_DEBUG_COMMANDS: 'true',
    GOGC: '400',
  };
  // A wait that hangs takes five minutes, and then fails by itself.
  const cli = (args, more) =>
    run(join(engineTools(), 'pulumi'), [...args, '--non-interactive'], { cwd: folder, env: { ...env, ...more } });
  await cli(['stack', 'init', 'test']);

  async function pulumi(command, { args = [], env: more } = {}) {
    const log = join(root, 'events.jsonl');
    const attach = host && command !== 'destroy' ? [`--client=${host.address}`] : [];
    const confirm = command === 'preview' ? [] : ['--yes', '--skip-preview'];
    await cli([command, '--suppress-progress', ...attach, ...confirm, `--event-log=${log}`, ...args], more);
    return stepsIn(readFileSync(log, 'utf8'));
  }
  return { pulumi, cli, folder, notes: converted.stderr };
}

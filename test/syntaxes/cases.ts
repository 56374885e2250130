// The injection grammar under the real TextMate engine, for any grammar of YAML.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import { loadWASM, OnigScanner, OnigString } from 'vscode-oniguruma';
import { INITIAL, Registry } from 'vscode-textmate';
import { ALL_TYPES, KINDS } from '../../server/src/catalog/structure';

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const ROOT = new URL('../../', import.meta.url);

async function loadYaml(paths, injected) {
  const [contributed] = readJson(new URL('package.json', ROOT)).contributes.grammars;
  const grammars = [...paths, new URL(contributed.path, ROOT)].map(readJson);
  await loadWASM(readFileSync(createRequire(import.meta.url).resolve('vscode-oniguruma/release/onig.wasm')));
  return new Registry({
    onigLib: Promise.resolve({
      createOnigScanner: (sources) => new OnigScanner(sources),
      createOnigString: (text) => new OnigString(text),
    }),
    loadGrammar: async (scope) => grammars.find(({ scopeName }) => scopeName === scope),
    getInjections: (scope) => (injected && contributed.injectTo.includes(scope) ? [contributed.scopeName] : []),
  }).loadGrammar('source.yaml');
}

function tokensOf(grammar, text) {
  let state = INITIAL;
  return text.split('\n').flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    return tokens.map(({ startIndex, endIndex, scopes }) => ({
      text: line.slice(startIndex, endIndex),
      scope: scopes.at(-1),
    }));
  });
}

const CLAIM = `kind: PersistentVolumeClaim
spec:
  accessModes:
    - ReadWriteOnce
    - ReadWriteOncePod # one pod
  resources: {requests: {storage: 1.5Gi}, limits: {}}
status:
  accessModes: [ReadOnlyMany, ReadWriteMany]
  capacity:
    storage: 10G
  allocatedResourceStatuses:
    storage: NodeResizeInfeasible
  phase: Bound`;

const LOOKALIKES = `# - ReadWriteOnce
ReadWriteOnce: a
quoted: "ReadWriteOnce"
prose: we use ReadWriteOnce
list: a, ReadWriteOnce
dashed: a - ReadWriteOnce
longer: ReadWriteOnceMore
start: ReadWriteOnce is one mode
name: StorageClass
memory: 10Gi
ephemeral-storage: 1Gi
phase: Pending
keys: {ReadWriteMany: a}
script: |
  kind: StorageClass
  - ReadWriteOnce
after: a`;

const isOurs = ({ scope }) => scope.endsWith('.kubestow');

/** `grammarPaths` gives the files of a grammar for `source.yaml`. */
export function testInjection(grammarPaths, options = {}) {
  const tokenize = async (text, injected = true) => tokensOf(await loadYaml(grammarPaths(), injected), text);

  test('whole storage values are coloured, in block and flow style', options, async () => {
    assert.deepEqual(
      (await tokenize(CLAIM)).filter(isOurs).map(({ text, scope }) => `${text} ${scope}`),
      [
        'PersistentVolumeClaim support.class.kind.kubestow',
        'ReadWriteOnce variable.other.enummember.mode.kubestow',
        'ReadWriteOncePod variable.other.enummember.mode.kubestow',
        '1.5Gi constant.numeric.quantity.kubestow',
        'ReadOnlyMany variable.other.enummember.mode.kubestow',
        'ReadWriteMany variable.other.enummember.mode.kubestow',
        '10G constant.numeric.quantity.kubestow',
        'NodeResizeInfeasible variable.other.enummember.state.failure.kubestow',
      ],
    );
  });

  test('keys and comments around them keep their colours', options, async () => {
    const others = async (injected) =>
      (await tokenize(CLAIM, injected)).filter(({ scope }) => /^(?:entity|comment|invalid)/.test(scope));
    assert.deepEqual(await others(true), await others(false));
    assert.ok((await others(true)).length > 10);
  });

  test('keys, prose, strings, block text and other resources are left as they were', options, async () => {
    assert.deepEqual(await tokenize(LOOKALIKES), await tokenize(LOOKALIKES, false));
  });

  test('every kind, access mode and resize state of the catalog is known', options, async () => {
    const fields = ALL_TYPES.flatMap((type) => [...type.fields.values()]);
    const listed = fields.filter(({ name }) =>
      ['accessModes', 'resizeStatus', 'allocatedResourceStatuses'].includes(name),
    );
    const words = [...KINDS.keys(), ...new Set(listed.flatMap(({ values }) => values.map(({ value }) => value)))];
    const tokens = await tokenize(words.map((word) => `- kind: ${word}`).join('\n'));
    assert.deepEqual(
      tokens.filter(isOurs).map(({ text }) => text),
      words,
    );
  });
}

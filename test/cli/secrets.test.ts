// A marker is planted in Secrets and led into manifests in every way. No output may hold it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { stringify } from 'yaml';
import { fluxKustomization } from '../builds/support';
import { repositoryIn } from '../changes/git';
import { folderWith, kubestow } from '../support/cli';
import { connect } from '../support/lsp';
import { SEED, seededRandom } from '../support/random';
import { documents, kustomization, pod, pv, pvc, sc, statefulSet } from '../support/storage';

const random = seededRandom();
const pick = (...choices) => choices[Math.floor(random() * choices.length)];

// The digits let a valid size be marked too.
const MARKER = /zqmark|7391|enFtYXJr|NzM5M/i;
const WORDS = ['zqmark', 'zqmark-b', 'ZQMARK!', 'zqmark/x y', '[zqmark]'];
const SIZES = ['7391Gi', '73912Gi', '7391gi', '7391GB', '7391m'];
const anyValue = () => pick(pick(...WORDS), pick(...SIZES));

/** Objects with `value(key)` in the fields that messages, lists, routes and maps like to quote. */
const objectsUsing = (value, name) => [
  pvc(`${name}-sized`, { size: value('SIZE'), storageClassName: 'fast' }),
  pvc(`${name}-classed`, { storageClassName: value('A'), volumeMode: value('B'), volumeName: value('A') }),
  pvc(value('NAME'), { metadata: { namespace: value('A') }, accessModes: [value('B')] }),
  pv(`${name}-disk`, {
    size: value('SIZE'),
    csi: { driver: value('A'), volumeHandle: value('B'), volumeAttributes: { password: value('A') } },
  }),
  sc(`${name}-class`, { provisioner: 'ebs.csi.aws.com', parameters: { type: value('A'), iops: value('B') } }),
  pod(`${name}-pod`, value('NAME')),
  statefulSet(`${name}-set`, { storageClassName: value('A'), resources: { requests: { storage: value('SIZE') } } }),
];

const secret = (name, body) => stringify({ apiVersion: 'v1', kind: 'Secret', metadata: { name }, ...body });

function release(name, valuesFrom) {
  const chart = { spec: { chart: 'grafana', sourceRef: { kind: 'HelmRepository', name: 'grafana' } } };
  return stringify({
    apiVersion: 'helm.toolkit.fluxcd.io/v2',
    kind: 'HelmRelease',
    metadata: { name },
    spec: { chart, valuesFrom },
  });
}

function replacement(name, key, kind, fieldPath, options?) {
  return {
    source: { kind: 'Secret', name, fieldPath: `stringData.${key}` },
    targets: [{ select: { kind }, fieldPaths: [fieldPath], options }],
  };
}

/** One revision. `size` is valid, so that edits of it are judged. */
function filesWith(size, { dropsClaim }) {
  const values = { SIZE: size, NAME: pick('zqmark', 'zqmark-b'), A: anyValue(), B: anyValue() };
  const encoded = Object.fromEntries(Object.entries(values).map(([key, value]) => [key, btoa(value)]));
  const helmValues = stringify({
    persistence: { enabled: true, size, storageClassName: values.A, accessModes: [values.B] },
  });
  const fromSecret = (path) => ({
    path,
    prune: true,
    postBuild: { substituteFrom: [{ kind: 'Secret', name: 'vars' }] },
  });
  const variable = (key) => `\${${key}}`;
  const lastClaim = dropsClaim ? [] : [pvc('beside')];
  return {
    'sync/all.yaml': documents(
      fluxKustomization('app', fromSecret('./app')),
      fluxKustomization('parent', fromSecret('./parent')),
      secret('vars', pick({ data: encoded }, { stringData: values })),
    ),
    'app/all.yaml': documents(...objectsUsing(variable, 'app'), pvc('joined', { storageClassName: 'a-${A}-${B^^}' })),
    'parent/child.yaml': fluxKustomization('child', {
      path: './child',
      prune: true,
      postBuild: { substitute: { C: '${A}', S: '${SIZE}' } },
    }),
    'child/claim.yaml': pvc('child', { size: '${S}', storageClassName: '${C}' }),
    'replaced/all.yaml': documents(
      secret('vars', { stringData: values }),
      ...objectsUsing(() => '1Gi', 'replaced').slice(0, 1),
      pv('disk'),
    ),
    'replaced/kustomization.yaml': kustomization({
      resources: ['all.yaml'],
      secretGenerator: [{ name: 'made', literals: [`A=${values.A}`] }],
      replacements: [
        replacement('vars', 'SIZE', 'PersistentVolumeClaim', 'spec.resources.requests.storage'),
        replacement('vars', 'B', 'PersistentVolume', 'spec.csi.volumeHandle', { delimiter: '-', index: 1 }),
        replacement('made', 'A', 'PersistentVolumeClaim', 'spec.storageClassName'),
      ],
    }),
    'helm/all.yaml': documents(
      release('whole', [{ kind: 'Secret', name: 'values' }]),
      release('single', [
        { kind: 'Secret', name: 'values' },
        { kind: 'Secret', name: 'values', valuesKey: 'class', targetPath: 'persistence.storageClassName' },
      ]),
      secret('values', { stringData: { 'values.yaml': helmValues, class: values.A } }),
    ),
    'generated/kustomization.yaml': kustomization({
      resources: ['release.yaml'],
      secretGenerator: [{ name: 'values', files: ['values.yaml', 'other=claim.yaml', 'broken.yaml'] }],
      generatorOptions: { disableNameSuffixHash: true },
    }),
    'generated/release.yaml': release('generated', [{ kind: 'Secret', name: 'values' }]),
    'generated/values.yaml': `password: zqmark\n${helmValues}`,
    'generated/claim.yaml': pvc('zqmark', { size: pick(...SIZES), accessModes: [values.B] }),
    'generated/broken.yaml': `${pvc('zqmark', { size })}  claimName: zqmark: x\n`,
    'plain/neighbour.yaml': documents(
      `kind: Secret\napiVersion: v1\nmetadata: {name: a}\nstringData: {password: zqmark}\n`,
      ...lastClaim,
    ),
    'plain/one-line.json': JSON.stringify({
      apiVersion: 'v1',
      kind: 'List',
      items: [
        { kind: 'Secret', apiVersion: 'v1', stringData: { a: 'zqmark' } },
        { kind: 'PersistentVolume', apiVersion: 'v1', metadata: { name: 'A' } },
      ],
    }),
    'plain/no-separator.yaml': pvc('joined') + secret('b', { stringData: { password: 'zqmark' } }),
    'plain/broken.yaml': `${secret('c', { stringData: { accessModes: 'a' } })}  claimName: zqmark: x\n`,
    'plain/between.yaml': documents(
      pvc('above', { size: '1gi' }),
      secret('d', { stringData: { a: 'zqmark' } }),
      pvc('below', { size: '1gi' }),
    ),
    'plain/class.yaml': sc('fast'),
  };
}

function editedRepository(t) {
  const repository = repositoryIn(folderWith(t, filesWith('73912Gi', { dropsClaim: false })));
  const files = filesWith(pick(...SIZES), { dropsClaim: true });
  repository.write(files);
  return { folder: repository.folder, files };
}

const inFormats = (args, ...formats) => formats.map((format) => [...args, '--format', format]);
const COMMANDS = [
  ...inFormats(['check', '--since', 'HEAD'], 'text', 'json', 'sarif', 'github'),
  ...inFormats(['plan'], 'text', 'json', 'markdown'),
  ...inFormats(['list'], 'text', 'json', 'csv'),
  ...inFormats(['graph', '.'], 'svg', 'mermaid'),
  ...inFormats(['explain', '.'], 'text', 'json'),
];
const ROUNDS = Number(process.env.KUBESTOW_EFFORT ?? 1);

function assertUnmarked(output, where) {
  // A coordinate in a map may have the marker's digits.
  const text = output.replace(/\d+\.\d+/g, '');
  const at = text.search(MARKER);
  assert.ok(at < 0, `${where} shows a secret: ${text.slice(Math.max(0, at - 300), at + 100)}`);
}

test(`no command prints a value of a Secret (seed ${SEED})`, (t) => {
  for (let round = 0; round < ROUNDS; round++) {
    const { folder: cwd } = editedRepository(t);
    for (const args of COMMANDS) {
      const { stdout, stderr } = kubestow(args, { cwd });
      assert.ok(stdout.length > 0, `${args.join(' ')} printed nothing: ${stderr}`);
      assertUnmarked((stdout + stderr).replaceAll(cwd, ''), args.join(' '));
    }
  }
});

const AT_POSITION = ['hover', 'completion', 'definition', 'references', 'prepareRename', 'rename'];
const OF_DOCUMENT = ['codeAction', 'codeLens', 'inlayHint', 'documentSymbol'];

test(`no answer of the language server holds a value of a Secret (seed ${SEED})`, async (t) => {
  for (let round = 0; round < ROUNDS; round++) {
    const { folder, files } = editedRepository(t);
    const editor = await connect(t, {
      folders: [folder],
      answers: { 'kubestow/repositories': () => ({ roots: [pathToFileURL(folder).href] }) },
    });
    const ask = async (method, params) => {
      const answer = await editor.request(method, params).catch((error) => {
        assert.doesNotMatch(error.message, /crashed|has no request/);
        return error.message;
      });
      assertUnmarked(JSON.stringify(answer ?? null).replaceAll(folder, ''), method);
      return answer;
    };
    const uriOf = (path) => pathToFileURL(`${folder}/${path}`).href;
    await editor.diagnostics(uriOf('plain/neighbour.yaml'), (found) =>
      found.some(({ code }) => code === 'storage-removed'),
    );
    for (const [path, text] of Object.entries(files)) {
      const { textDocument } = await editor.open(text, uriOf(path));
      const lines = text.split('\n');
      const range = { start: { line: 0, character: 0 }, end: { line: lines.length, character: 0 } };
      for (const method of OF_DOCUMENT)
        await ask(`textDocument/${method}`, { textDocument, range, context: { diagnostics: [] } });
      await ask('textDocument/codeAction', {
        textDocument,
        range,
        context: { diagnostics: [], only: ['source.fixAll'] },
      });
      for (const [line, own] of lines.entries()) {
        if (!/\$\{|storage|name: |Name: |fieldPath|zqmark|7391/.test(own)) continue;
        const params = {
          textDocument,
          position: { line, character: own.length - 1 },
          newName: 'other',
          context: { includeDeclaration: true },
        };
        for (const method of AT_POSITION) await ask(`textDocument/${method}`, params);
      }
      await ask('kubestow/explainStatus', textDocument);
      await ask('kubestow/builtStorage', textDocument);
    }
    await ask('workspace/symbol', { query: '' });
    assert.match(await ask('kubestow/plan', {}), /beside/);
    await ask('kubestow/map', { scope: 'workspace', show: 'all' });
    const askForRows = async (grouping, path) => {
      const rows = await ask('kubestow/storageRows', { grouping, path });
      for (const { key } of rows ?? []) await askForRows(grouping, [...path, key]);
    };
    for (const grouping of ['namespace', 'class', 'risk']) await askForRows(grouping, []);
    const pushed = editor.sent(
      'textDocument/publishDiagnostics',
      'window/logMessage',
      'window/showMessage',
      'kubestow/renameNotice',
      'kubestow/baseline',
    );
    assertUnmarked(JSON.stringify(pushed).replaceAll(folder, ''), 'a notification');
  }
});

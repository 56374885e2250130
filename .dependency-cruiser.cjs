// A folder imports only from the layers above it, type imports included. Folders that share a layer do not import each other.
const LAYERS = [
  ['text', 'generated'],
  ['syntax'],
  ['catalog'],
  ['model'],
  ['derive'],
  ['workspace'],
  ['cluster'],
  ['account'],
  ['rules'],
  ['status'],
  ['diagnostics'],
  ['plan'],
  ['ide', 'inventory', 'map', 'pulumi'],
  ['service'],
  ['protocol'],
  ['project'],
  ['lsp'],
  ['node'],
  ['browser', 'cli'],
];

const anyOf = (names) => `^server/src/(${names.join('|')})(/|\\.ts$)`;
const facade = LAYERS.findIndex(([name]) => name === 'service');
const engine = LAYERS.slice(0, facade).flat();
const frontEnds = LAYERS.slice(facade + 1).flat();
const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

module.exports = {
  forbidden: [
    ...LAYERS.flatMap((layer, index) =>
      layer.map((name) =>
        forbid(
          'one-way-layers',
          { path: anyOf([name]) },
          {
            path: anyOf(
              LAYERS.slice(index)
                .flat()
                .filter((other) => other !== name),
            ),
          },
        ),
      ),
    ),
    forbid('folder-without-layer', { path: '^server/src/[^/]+/', pathNot: anyOf(LAYERS.flat()) }, {}),
    forbid('front-ends-use-the-facade', { path: anyOf(frontEnds) }, { path: anyOf(engine) }),
    forbid('client-knows-the-protocol-only', { path: '^client/' }, { path: '^server/', pathNot: anyOf(['protocol']) }),
    forbid(
      'no-node-in-what-a-browser-runs',
      { path: anyOf([...engine, 'service', 'project', 'lsp', 'browser']) },
      { dependencyTypes: ['core'] },
    ),
    forbid(
      'no-connection-in-the-engine',
      { path: anyOf([...engine, 'service']) },
      { path: 'node_modules/vscode-(languageserver|languageclient|jsonrpc)/' },
    ),
    forbid('no-circles', {}, { circular: true }),
  ],
  options: {
    tsPreCompilationDeps: true,
    doNotFollow: { path: 'node_modules' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
  },
};

// Kubestow with the real helm, kustomize and Neovim.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { CLAIM, REFUSED_CLAIM } from '../support/claims';
import { folderWith, KUBESTOW } from '../support/cli';
import { companionsPath } from './companions';

/** A shell in a folder that holds `files`, with `kubestow` on PATH and no configuration of the user's. */
function shellWith(t, files) {
  const cwd = folderWith(t, files);
  const home = folderWith(t);
  symlinkSync(KUBESTOW, join(home, 'kubestow'));
  const env = { HOME: home, KUBECONFIG: join(home, 'none'), PATH: home + delimiter + companionsPath() };
  return (command) =>
    spawnSync('bash', ['-o', 'pipefail', '-c', command], { cwd, env, encoding: 'utf8', timeout: 120_000 });
}

function assertVerdict({ status, stdout, stderr }, expectedStatus, output) {
  assert.match(stdout, output, stderr);
  assert.equal(status, expectedStatus);
}

test('helm template | kubestow check -', (t) => {
  const shell = shellWith(t, {
    'chart/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
    'chart/values.yaml': 'size: 10Gi\n',
    'chart/templates/claim.yaml': CLAIM.replace('10Gi', '{{ .Values.size }}'),
  });
  assertVerdict(shell('kubestow check chart'), 0, /1 storage object .* no findings/);
  assertVerdict(shell('helm template ./chart | kubestow check -'), 0, /1 storage object .* no findings/);
  assertVerdict(shell('helm template ./chart --set size=25GB | kubestow check -'), 1, /^<stdin>:\d+:16: error: .*25GB/);
});

test('kustomize build | kubestow check -', (t) => {
  const shell = shellWith(t, {
    'base/kustomization.yaml': 'resources: [claim.yaml]\n',
    'base/claim.yaml': CLAIM,
    'prod/kustomization.yaml': 'resources: [../base]\npatches:\n  - path: patch.yaml\n',
    'prod/patch.yaml':
      'apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: data\nspec:\n  volumeMode: block\n',
  });
  assertVerdict(shell('kustomize build base | kubestow check -'), 0, /1 storage object .* no findings/);
  assertVerdict(shell('kustomize build prod | kubestow check -'), 1, /"block".*\n[^]*: 1 error\./);
  assertVerdict(shell('kubestow check <(kustomize build prod)'), 1, /: 1 error\./);
  assertVerdict(shell('kubestow check prod/patch.yaml'), 1, /: 1 error\./);
});

const NEOVIM_SESSION = `
vim.cmd.edit('claim.yaml')
local function await(condition) assert(vim.wait(60000, condition), 'Neovim waited in vain') end
await(function() return #vim.diagnostic.get(0) == 1 end)
io.write('finding: ', vim.diagnostic.get(0)[1].code, '\\n')

local at = { textDocument = { uri = vim.uri_from_bufnr(0) }, position = { line = 5, character = 4 } }
io.write('hover: ', vim.lsp.get_clients()[1]:request_sync('textDocument/hover', at, 60000).result.contents.value, '\\n')

vim.lsp.buf.code_action({ context = { only = { 'source.fixAll' }, diagnostics = {} }, apply = true })
await(function() return #vim.diagnostic.get(0) == 0 end)
io.write('fixed: ', vim.fn.getline(6), '\\n')

vim.fn.setline(1, { 'apiVersion: storage.k8s.io/v1alpha1', 'kind: VolumeAttachment' })
await(function() return vim.iter(vim.diagnostic.get(0)):any(function(found) return found.code == 'unavailable-api-version' end) end)
`;

const SET_UP = /```lua\n([^]*?)```/.exec(readFileSync('docs/other-editors.md', 'utf8'))[1];

// Neovim would show Markdown, literals and the rest anyway, so the session prints what it is sent.
const PLAIN_SESSION = `
vim.lsp.config('kubestow', { before_init = function(params) params.capabilities.textDocument = { publishDiagnostics = vim.empty_dict() } end })
vim.cmd.edit('claim.yaml')
local function await(condition) assert(vim.wait(60000, condition), 'Neovim waited in vain') end
local function keys(typed) vim.api.nvim_feedkeys(vim.keycode(typed), 'tx', false) end
await(function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
local client = vim.lsp.get_clients()[1]
local function ask(method) return client:request_sync('textDocument/' .. method, vim.lsp.util.make_position_params(0, 'utf-16'), 60000).result end
io.write('symbol kind: ', ask('documentSymbol')[1].kind, '\\n')

keys('6GfRciwreadwriteonce<Esc>')
await(function() return #vim.diagnostic.get(0) == 1 end)
vim.ui.select = function(actions, _, choose)
  io.write('action: ', actions[1].action.command, '\\n')
  choose(actions[1])
end
keys('gra')
await(function() return #vim.diagnostic.get(0) == 0 end)
io.write('fixed: ', vim.fn.getline(6), '\\n')

keys('^')
io.write('hover: ', ask('hover').contents.kind, '\\n')
keys('O<C-u>  volumeM<Esc>')
local items = ask('completion').items
io.write('label details: ', #vim.tbl_filter(function(item) return item.labelDetails end, items), ' of ', #items, '\\n')
`;

test('a Neovim that declares little is sent no more', (t) => {
  const shell = shellWith(t, {
    'init.lua': SET_UP,
    'session.lua': PLAIN_SESSION,
    'claim.yaml': CLAIM,
    '.git/HEAD': '',
  });
  const expected =
    /^symbol kind: 13\naction: kubestow.applyEdit\nfixed: {3}accessModes: \[ReadWriteOnce\]\nhover: plaintext\nlabel details: 0 of [1-9]/;
  assertVerdict(shell('nvim --headless -u init.lua -l session.lua'), 0, expected);
});

test('the documented Neovim set-up gives findings, hover and fixes', (t) => {
  const shell = shellWith(t, {
    'init.lua': SET_UP,
    'session.lua': NEOVIM_SESSION,
    'claim.yaml': REFUSED_CLAIM,
    '.git/HEAD': '',
  });
  const expected = /^finding: invalid-value\nhover: [^]*accessModes[^]*\nfixed: {3}accessModes: \[ReadWriteOnce\]\n$/;
  assertVerdict(shell('nvim --headless -u init.lua -l session.lua'), 0, expected);
});

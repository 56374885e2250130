import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

const FEATURES = 'config|drivers|editing|map|pulumi|rules|status|workspace';
const FRONT_ENDS = 'lsp|cli|io';
const above = (folders) => `^(\\.\\./)+(${folders})(/|$)`;

const pure = [
  { regex: '^node:|^vscode(-languageserver|-languageclient|-jsonrpc)?(/|$)', message: 'The engine does no I/O and knows no connection.' },
  { regex: above(`service|${FRONT_ENDS}`), message: 'Imports point one way: front ends -> service -> features -> manifest, catalog.' },
];
const throughService = { regex: above(`${FEATURES}|manifest|catalog`), allowTypeImports: true, message: 'Front ends reach the engine through service.ts.' };
const forbid = (files, ...patterns) => ({ files, rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] } });

export default defineConfig(
  globalIgnores(['dist', '.vscode-test', 'server/src/generated/*.js', 'test/**/golden']),
  js.configs.recommended,
  ts.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: 'error',
      'max-lines': ['error', 350],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  {
    files: ['server/src/**/*.ts', 'client/**/*.ts'],
    rules: {
      'no-console': 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-non-null-assertion': 'error',
    },
  },
  forbid(['server/src/*/**'], ...pure),
  forbid(['server/src/{manifest,catalog}/**'], ...pure, { regex: above(FEATURES), message: 'manifest and catalog lie below the features.' }),
  forbid(['server/src/lsp/**'], throughService, { regex: above('cli'), message: 'The server must start without the command line.' }),
  forbid(['server/src/cli/**'], throughService),
  forbid(['server/src/io/**'], throughService, { regex: above('lsp|cli'), message: 'io lies below both front ends.' }),
  forbid(['client/**'], { regex: '/server/|^yaml$', allowTypeImports: true, message: 'The client knows nothing of YAML or Kubernetes.' }),
);

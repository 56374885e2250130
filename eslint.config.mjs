import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

export default defineConfig(
  globalIgnores(['dist', '.vscode-test', 'server/src/generated/*.js', 'test/**/golden']),
  js.configs.recommended,
  ts.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: 'error',
      'no-nested-ternary': 'error',
      'no-void': ['error', { allowAsStatement: true }],
      'no-restricted-syntax': [
        'error',
        {
          selector:
            'VariableDeclarator[id.type=ArrayPattern][init.type=ArrayExpression]:not(:has(> ArrayExpression > SpreadElement))',
          message: 'Declare each variable in a statement of its own.',
        },
        {
          selector: 'AssignmentExpression[left.type=ArrayPattern][right.type=ArrayExpression]',
          message: 'Assign each variable in a statement of its own.',
        },
      ],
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
  { files: ['**/*.cjs'], languageOptions: { sourceType: 'commonjs' } },
);

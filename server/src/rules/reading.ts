// Findings about the text itself, which come before any object.
import type { Problem } from '../syntax/nodes';
import type { Rule } from './rule';

export const PROBLEM_RULES: Readonly<Record<Problem['kind'], Rule>> = {
  syntax: {
    code: 'yaml-syntax',
    severity: 'error',
    summary: 'kubectl cannot read the YAML or JSON.',
    description:
      'Only the first mistake in a document is shown, because later ones tend to follow from it. Other documents in the file are still checked.',
  },
  tab: {
    code: 'tab-indentation',
    severity: 'error',
    summary: 'A line is indented with a tab.',
    description: 'YAML allows only spaces in indentation.',
  },
  'duplicate-key': {
    code: 'duplicate-key',
    severity: 'warning',
    summary: 'A key is written twice in one map.',
    description:
      'kubectl keeps the last value without a word, so where a `---` is missing it keeps only the last object. Clients that send the YAML itself are refused under strict validation.',
  },
  unread: {
    code: 'unread-object',
    severity: 'error',
    summary: 'The text names a storage kind, but kubectl would get no object from it.',
    description:
      'A dump is cut off, a manifest has lost its layout, or an object stands where kubectl has stopped reading. The whole objects around it are still checked.',
  },
  template: {
    code: 'unread-template',
    severity: 'info',
    summary: 'A template is not valid YAML until it is rendered, so it is not checked.',
    description:
      'Its actions write indentation or parts of keys. Pipe the output of `helm template` to `kubestow check -`.',
  },
  limit: {
    code: 'limit-exceeded',
    silenceable: false,
    severity: 'error',
    summary: "The input is past one of Kubestow's own limits.",
    description:
      'What is past the limit is not checked. This is an error so that an unchecked file never passes for a clean one.',
  },
};

export const internalError: Rule = {
  code: 'internal-error',
  silenceable: false,
  severity: 'error',
  summary: 'A rule crashed.',
  description:
    'This is a fault in Kubestow. The other rules still ran, but the object is not fully checked. The message names the rule and the error.',
};

// Rules that many checks report, since they name a kind of refusal and not a field.
import type { Rule } from '../rule';

export const missingField: Rule = {
  code: 'missing-field',
  severity: 'error',
  summary: 'A required field is unset or empty.',
  description:
    'This follows what the server requires, which differs from its OpenAPI in both directions. A patch is never asked for what it lacks: mark one with `# kubestow: patch` where Kubestow cannot tell.',
};

export const invalidValue: Rule = {
  code: 'invalid-value',
  severity: 'error',
  summary: 'The server refuses this value.',
  description:
    'The value is not among those that the field takes, or lacks the form that the message describes. Case matters.',
};

export const unavailableValue: Rule = {
  code: 'unavailable-value',
  severity: 'error',
  dependsOnRelease: true,
  summary: 'The targeted release does not take this value.',
  description:
    'The value arrived later, or was renamed: the resize states that ended in `Failed` end in `Infeasible` from Kubernetes 1.31.',
};

export const invalidName: Rule = {
  code: 'invalid-name',
  severity: 'error',
  summary: 'A name, key or label has the wrong form.',
  description:
    'Object names take lowercase letters, digits, `-` and `.`; namespaces take no dots. Label keys and similar names may have a domain and a `/` in front, and take capitals and `_` after it.',
};

export const outOfRange: Rule = {
  code: 'out-of-range',
  severity: 'error',
  summary: 'A number or size is outside its bounds.',
  description: 'The message gives the bounds. A claim and a volume need a size above zero.',
};

export const tooLong: Rule = {
  code: 'too-long',
  severity: 'error',
  summary: 'A text or collection is over its size limit.',
  description: 'The server counts UTF-8 bytes, so a text with accents or emoji reaches a limit with fewer characters.',
};

export const conflictingFields: Rule = {
  code: 'conflicting-fields',
  severity: 'error',
  summary: 'Two settings exclude each other.',
  description: 'Each is valid alone. Keep the one that you mean.',
};

export const forbiddenField: Rule = {
  code: 'forbidden-field',
  severity: 'error',
  summary: 'A field is not allowed in this place.',
  description:
    "The schema has the field, but the server refuses it here, as it does a capacity in an attachment's `inlineVolumeSpec`.",
};

export const duplicateValue: Rule = {
  code: 'duplicate-value',
  severity: 'error',
  summary: 'A list repeats what must be unique.',
  description: "Topology keys and values, a node's drivers and token audiences may each be listed once.",
};

export const FIELD_RULES: readonly Rule[] = [
  missingField,
  invalidValue,
  invalidName,
  outOfRange,
  tooLong,
  conflictingFields,
  forbiddenField,
  duplicateValue,
];

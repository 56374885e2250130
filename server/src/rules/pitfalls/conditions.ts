import type { Check, Rule } from '../rule';
import { quoted } from '../../text/wording';

const repeatedCondition: Rule = {
  code: 'repeated-condition',
  severity: 'warning',
  summary: "A claim's status has two conditions of one type.",
  description:
    'The server stores both, but controllers and patches find a condition by its type, so one of the two is overlooked.',
};

export const conditions: Check = {
  rules: [repeatedCondition],
  kinds: ['PersistentVolumeClaim'],
  run({ root, chunk }, { report }) {
    if (chunk.template === 'structure') return;
    const seen = new Set<string>();
    for (const at of root.at('status.conditions').items.map((condition) => condition.get('type'))) {
      if (!at.string) continue;
      if (seen.has(at.string))
        report(repeatedCondition, {
          at,
          message: `The condition ${quoted(at.string)} is already listed. Keep one condition of each type.`,
        });
      seen.add(at.string);
    }
  },
};

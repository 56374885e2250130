import { replaceValue } from '../../model/edits';
import { quoted } from '../../text/wording';
import type { Check, Rule } from '../rule';

const rule: Rule = {
  code: 'ineffective-default-mark',
  severity: 'warning',
  summary: 'A class is marked as the default with a value that does not count.',
  description:
    'Only the exact text `true` makes a class the default. The server stores any other text, and it does nothing.',
};

// True, “true”, 'true' with its quotes, yes
const MEANS_TRUE = /^\W*(?:true|yes|on|1)\W*$/i;

export const defaultMarks: Check = {
  rules: [rule],
  kinds: ['StorageClass', 'VolumeSnapshotClass', 'VolumeGroupSnapshotClass'],
  run(object, { report }) {
    for (const at of object.root.at('metadata.annotations').entries) {
      if (!at.name.endsWith('.kubernetes.io/is-default-class')) continue;
      if (at.string === undefined || at.string === 'true' || !MEANS_TRUE.test(at.string)) continue;
      report(rule, {
        at,
        message: `${quoted(at.string)} does not make this class the default. Write "true", in lower case and straight quotes.`,
        fixes: () => [{ title: 'Make this class a default', edits: replaceValue(object.chunk, at, 'true') }],
      });
    }
  },
};

// Edits that take away what kept the data.
import { subjectOf } from '../../account/wording';
import { capitalised } from '../../text/wording';
import type { Rule } from '../rule';
import type { ChangeCheck } from './finding';

const retainTurnedOff: Rule = {
  code: 'retain-turned-off',
  severity: 'warning',
  summary: 'An edit changes a policy from Retain to one that deletes data.',
  description:
    'From then on, deleting the claim, the snapshot or the StatefulSet loses the data, and a volume that is already Released is deleted at once. Keep `Retain` unless the data is backed up or not needed. It is an error, until it is acknowledged, for a volume that a dump shows as Released, and where a new version of a chart brings the policy.',
};

const safeguardRemoved: Rule = {
  code: 'safeguard-removed',
  severity: 'warning',
  summary: 'An edit takes away a keep mark or a backup.',
  description:
    'Nothing is deleted yet, but the next removal or rename loses the data. This covers the marks of Flux, Argo CD and Helm on an object or its Namespace, `prune: false`, `deletionPolicy: Orphan`, `preserveResourcesOnDeletion`, and the last backup of a claim, when it is removed or paused. Keep it unless the data is not needed.',
};

export const checkSafeguards: ChangeCheck = {
  rules: [retainTurnedOff, safeguardRemoved],
  run: (outcome) =>
    outcome.lostSafeguards.map(({ type, at, was, holder, isByChart, text }) => {
      const common = { outcome, at, was, wasIn: holder, detail: text };
      if (type !== 'policy')
        return {
          ...common,
          rule: safeguardRemoved,
          headline: `${capitalised(subjectOf(outcome.before))} loses a safeguard.`,
        };
      const isLoss = isByChart === true || outcome.before.root.at('status.phase').string === 'Released';
      return {
        ...common,
        rule: retainTurnedOff,
        detail: isByChart ? `${text} The chart itself sets that now.` : text,
        restore: { value: 'Retain' },
        isLoss,
        severity: isLoss ? 'error' : undefined,
      };
    }),
};

import { declarationOf } from '../../derive/declarations/declaration';
import type { Check, Rule } from '../rule';

const claimTemplateReplaced: Rule = {
  code: 'claim-template-replaced',
  severity: 'warning',
  summary: "A RabbitmqCluster's override has a claim template with no size.",
  description:
    'The claim templates of `spec.override.statefulSet` replace the one that the operator makes from `spec.persistence`. They are not merged with it, so each needs a whole `spec`, even if it is only meant to add a label.',
};

export const rabbitmqTemplates: Check = {
  rules: [claimTemplateReplaced],
  kinds: ['StatefulSet'],
  run(set, { report }) {
    const cluster = declarationOf(set)?.root;
    if (cluster?.get('kind').string !== 'RabbitmqCluster' || set.root.partial) return;
    for (const template of cluster.at('spec.override.statefulSet.spec.volumeClaimTemplates').items) {
      if (!template.at('spec.resources.requests.storage').absent) continue;
      report(claimTemplateReplaced, {
        at: template,
        message:
          'This template replaces the one made from spec.persistence, and takes nothing from it. Give it a spec with accessModes and a size.',
      });
    }
  },
};

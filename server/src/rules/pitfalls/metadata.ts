import { removeEntry } from '../../model/edits';
import type { Check, Rule } from '../rule';
import { splitRepeatedOwners, STANDARD_FINALIZERS } from '../apiserver/metadata';
import { quoted } from '../../text/wording';

const repeatedOwner: Rule = {
  code: 'repeated-owner',
  severity: 'warning',
  summary: 'An owner is listed twice.',
  description: 'The server merges the entries and warns that it may refuse them one day.',
};

const unqualifiedFinalizer: Rule = {
  code: 'unqualified-finalizer',
  severity: 'warning',
  summary: 'A finalizer has no domain.',
  description:
    "On snapshot kinds the server only warns of this. Without a domain, the name can clash with another controller's.",
};

const ignoredNamespace: Rule = {
  code: 'ignored-namespace',
  severity: 'hint',
  summary: 'A cluster-wide object names a namespace.',
  description:
    'The server ignores it. The object is visible to all namespaces, and its name must be unique in the cluster.',
};

export const metadata: Check = {
  rules: [repeatedOwner, unqualifiedFinalizer, ignoredNamespace],
  run({ root, role, kindSpec, chunk }, { report }) {
    if (role !== 'storage' || !kindSpec) return;
    const meta = root.get('metadata');
    for (const at of chunk.template === 'structure' ? [] : splitRepeatedOwners(meta.get('ownerReferences')).repeated) {
      report(repeatedOwner, {
        at,
        message: 'This owner is already listed. The server merges the two and warns of it.',
      });
    }
    for (const at of kindSpec.custom ? meta.get('finalizers').items : []) {
      if (!at.string || at.string.includes('/') || STANDARD_FINALIZERS.includes(at.string)) continue;
      report(unqualifiedFinalizer, {
        at,
        message: `The finalizer ${quoted(at.string)} should have a domain in front, as in example.com/cleanup.`,
      });
    }
    const at = meta.get('namespace');
    if (kindSpec.namespaced || !at.string) return;
    const message = `A ${kindSpec.name} belongs to the whole cluster, so its namespace is ignored.`;
    report(ignoredNamespace, {
      at,
      on: 'key',
      message,
      fixes: () => [{ title: 'Remove namespace', edits: removeEntry(chunk, at) }],
    });
  },
};

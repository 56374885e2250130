import { Quantity } from '../../catalog/quantity';
import { bindingOf } from '../../cluster/binding/binder';
import { Parameters } from '../../cluster/parameters';
import { quoted } from '../../text/wording';
import type { RelationCheck, Rule } from '../rule';

const rule: Rule = {
  code: 'too-large-for-driver',
  severity: 'warning',
  summary: 'A claim asks for a larger volume than its driver makes.',
  description: 'The driver refuses to create or expand the volume. Ask for less, or use a class of another driver.',
  blocksBinding: 'it is larger than its driver allows',
};

// No driver's limit is lower, so most claims need no look at the binder.
const LOWEST_LIMIT = Quantity.parse('1Ti') as Quantity;

export const claimSize: RelationCheck = {
  rules: [rule],
  kinds: ['PersistentVolumeClaim'],
  run(claim, { lookup, release, report }) {
    const at = claim.root.at('spec.resources.requests.storage');
    const size = at.quantity;
    if (!size || size.compare(LOWEST_LIMIT) <= 0) return;
    const { outcome, storageClass } = bindingOf(claim, lookup);
    const parameters = outcome === 'provisioned' && storageClass ? Parameters.of(storageClass, release) : undefined;
    const { title, maxSize } = parameters?.driver ?? {};
    if (!storageClass || !parameters || maxSize === undefined) return;
    if (size.compare(Quantity.parse(maxSize) as Quantity) <= 0) return;
    report(rule, {
      at,
      message: `The ${title} driver of the class ${quoted(storageClass.name ?? '')} refuses ${size.text}: its largest volume is ${maxSize}.`,
      related: [{ object: storageClass, at: parameters.driverField, message: 'The class names this driver.' }],
    });
  },
};

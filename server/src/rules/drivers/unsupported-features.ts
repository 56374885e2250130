import { bindingOf } from '../../cluster/binding/binder';
import { Parameters } from '../../cluster/parameters';
import { quoted } from '../../text/wording';
import type { RelationCheck, Rule } from '../rule';
import { driverCheck, removalFix } from './check';

const rule: Rule = {
  code: 'unsupported-by-driver',
  severity: 'warning',
  summary: 'The driver lacks a feature that is asked of it.',
  description: 'This covers expansion, snapshots, attributes classes and mount options.',
  blocksBinding: 'its driver does not support it',
};

export const unsupportedFeatures = driverCheck([rule], function* (parameters) {
  const { driver, driverField, kind, object, outcome } = parameters;
  if (!driver) return;
  if (driver[kind] === false) {
    const message = `The ${driver.title} driver does not support a ${kind}, so ${outcome}.`;
    yield { rule, at: driverField, message, blocks: true };
  }
  for (const at of object.root.at(kind === 'PersistentVolume' ? 'spec.mountOptions' : 'mountOptions').items) {
    if (driver.refusedMountOptions?.includes(at.string?.toLowerCase() ?? ''))
      yield { rule, at, message: `The ${driver.title} driver refuses the mount option ${at.string}. Remove it.` };
  }
  const at = object.root.get('allowVolumeExpansion');
  if (driver.expands === false && at.boolean) {
    const message = `The ${driver.title} driver does not expand volumes, so a raised request is accepted and never met. Remove allowVolumeExpansion.`;
    yield { rule, at, message, fixes: () => [removalFix(parameters, at)] };
  }
});

/** A key that modifies a volume is refused for a new one. Only a Pending claim is known not to have its volume yet. */
export const modifyOnlyAttributes: RelationCheck = {
  rules: [rule],
  kinds: ['PersistentVolumeClaim'],
  run(claim, { lookup, report }) {
    const at = claim.root.at('spec.volumeAttributesClassName');
    if (!at.string || claim.root.at('status.phase').string !== 'Pending') return;
    const attributes = lookup.findUnique('VolumeAttributesClass', at.string);
    const parameters = attributes && Parameters.of(attributes);
    const entry = parameters?.entries.find(({ name }) => parameters.known(name)?.facts.modifyOnly);
    if (!attributes || !parameters || !entry || bindingOf(claim, lookup).outcome !== 'provisioned') return;
    const message = `This attributes class sets ${quoted(entry.name)}, which ${parameters.who} takes only for a volume that exists. Name the class only once the claim is bound.`;
    report(rule, {
      at,
      message,
      related: [{ object: attributes, at: entry, message: 'This is refused for a new volume.' }],
    });
  },
};

// The Applications that an ApplicationSet generates.
import type { MapNode, Node } from '../../syntax/nodes';
import type { BuiltResource } from '../builds/build';
import { entriesAt, itemsAt, mapScalarsOf, newString, nodeAt, textAt, withEntry, withValue } from '../kustomize/trees';
import { parametersOf, settingsOf, type GeneratorContext } from './generators';
import { rendered } from './set-templates';
import type { Sources } from './sources';

/** Of one ApplicationSet. One more is generated, to show that the limit is passed. */
export const MAX_APPLICATIONS = 5000;

/** A generator's own template wins, except where it leaves a value empty. */
function overridden(template: MapNode, override: Node | undefined): MapNode {
  return entriesAt(override).reduce((map, entry) => {
    const under = nodeAt(map, entry.key);
    if (under?.type === 'map') return withEntry(map, { ...entry, value: overridden(under, entry.value) });
    return entry.value.type === 'scalar' && textAt(entry.value) === '' ? map : withEntry(map, entry);
  }, template);
}

export function applicationsOf(
  set: BuiltResource,
  files: GeneratorContext['files'],
  sources: Sources,
): BuiltResource[] {
  const template = nodeAt(set.node, 'spec', 'template');
  if (template?.type !== 'map') return [];
  let node: MapNode = withValue(template, ['apiVersion'], newString(template, 'argoproj.io/v1alpha1'));
  node = withValue(node, ['kind'], newString(template, 'Application'));
  const namespace = nodeAt(set.node, 'metadata', 'namespace');
  if (namespace) node = withValue(node, ['metadata', 'namespace'], namespace);
  const partial = set.partial || nodeAt(set.node, 'spec', 'templatePatch') !== undefined;
  return itemsAt(set.node, 'spec', 'generators').flatMap((generator) => {
    const own = overridden(node, nodeAt(settingsOf(generator)?.value, 'template'));
    return parametersOf(generator, { files, sources, uri: set.chunk.uri, limit: MAX_APPLICATIONS + 1 }).map(
      (parameters) => ({
        node: mapScalarsOf(own, (scalar) => rendered(scalar, parameters)),
        chunk: set.chunk,
        partial,
      }),
    );
  });
}

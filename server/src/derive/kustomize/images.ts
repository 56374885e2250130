// `images`: gives containers another image name, tag or digest.
import type { Node, ScalarNode } from '../../syntax/nodes';
import { withNode, type Resource } from './resources';
import { patternOf } from './selectors';
import { mapItems, mapValues, newString, scalarAt, textAt, withValue } from './trees';

function retagged(image: ScalarNode, change: Node): ScalarNode {
  const [, name = '', oldTag = '', oldDigest = ''] =
    /^((?:[^/]*\/)?[^:@]*)(?::([^@]*))?(?:@(.*))?$/s.exec(image.source) ?? [];
  const wanted = textAt(change, 'name');
  if (wanted === '' || ![name, image.source].some((text) => text === wanted || patternOf(wanted)?.(text))) return image;
  const [newTag, newDigest, suffix] = ['newTag', 'digest', 'tagSuffix'].map((key) => textAt(change, key));
  const isReplaced = Boolean(newTag || newDigest);
  const tag = isReplaced ? newTag : oldTag + suffix;
  const keptDigest = suffix ? '' : oldDigest;
  const digest = isReplaced ? newDigest : keptDigest;
  return newString(image, `${textAt(change, 'newName') || name}${tag && `:${tag}`}${digest && `@${digest}`}`, image);
}

function inContainer(container: Node, change: Node): Node {
  const image = scalarAt(container, 'image');
  return image && container.type === 'map' ? withValue(container, ['image'], retagged(image, change)) : container;
}

function below(node: Node, key: string, change: Node): Node {
  if (node.type === 'map') return mapValues(node, (value, own) => below(value, own, change));
  if (node.type === 'scalar') return node;
  const holdsContainers = key === 'containers' || key === 'initContainers';
  return mapItems(node, (item) => (holdsContainers ? inContainer(item, change) : below(item, '', change)));
}

/** `change` is an item of `images`. It applies to a list of containers in any kind. */
export const withImage = (resource: Resource, change: Node): Resource =>
  withNode(
    resource,
    mapValues(resource.node, (value, key) => below(value, key, change)),
  );

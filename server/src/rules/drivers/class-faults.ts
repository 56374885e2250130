import type { Release } from '../../catalog/releases';
import type { KubeObject } from '../../model/objects';
import type { FindingInput } from '../rule';
import { blockingFinding } from '.';

export function classFaults(object: KubeObject, release: Release, blocks: true): (FindingInput & { blocks: true })[] {
  const finding = blockingFinding(object, release);
  return finding ? [{ ...finding, blocks }] : [];
}

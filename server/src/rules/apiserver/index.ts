import type { RuleGroup } from '../rule';
import { attachment } from './attachment';
import { claim } from './claim';
import { attributesClass, storageClass } from './classes';
import { csiDriver, csiNode, storageCapacity } from './csi-objects';
import { fields } from './fields';
import { metadata } from './metadata';
import { pod } from './pod';
import { shapes } from './shapes';
import { snapshot, snapshotContent } from './snapshots';
import { typeMeta } from './type-meta';
import { volume } from './volume';

export const apiServerRules: RuleGroup = {
  title: "The API server's verdict",
  checks: [
    shapes,
    typeMeta,
    fields,
    metadata,
    attachment,
    claim,
    volume,
    storageClass,
    attributesClass,
    csiDriver,
    csiNode,
    storageCapacity,
    pod,
    snapshot,
    snapshotContent,
  ],
};

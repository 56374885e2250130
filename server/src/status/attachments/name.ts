// The name under which the kubelet looks for a VolumeAttachment.
import { sha256 } from '@noble/hashes/sha2';
import { bytesToHex } from '@noble/hashes/utils';
import { mayChangeInBuild } from '../../model/certainty';
import { replaceValue } from '../../model/edits';
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import type { ObjectLookup } from '../../workspace/object-lookup';
import type { StatusIssue } from '../explanation';
import { findCurrent } from '../dump';
import { literalValue } from '../fields';
import type { Rule } from '../../rules/rule';

export const attachmentName: Rule = {
  code: 'attachment-name',
  severity: 'warning',
  summary: "An attachment's name is not the one that the kubelet looks for.",
  description:
    "That is `csi-` and the SHA-256 of the volume's handle, its driver and the node's name. In-tree volumes are left alone, and so is an attachment " +
    'with an inline volume unless its name looks like a hash.',
};

/** The volume that an attachment is for: a known PersistentVolume, or the spec inside it. */
export interface AttachedVolume {
  readonly object: KubeObject;
  readonly spec: Field;
}

export function sourceOf(attachment: KubeObject, lookup: ObjectLookup): AttachedVolume | undefined {
  const source = attachment.root.at('spec.source');
  const inline = source.get('inlineVolumeSpec');
  const name = source.get('persistentVolumeName');
  if (inline.present) return name.present ? undefined : { object: attachment, spec: inline };
  const volume = findCurrent(lookup, 'PersistentVolume', name.string);
  return volume && !mayChangeInBuild(volume) ? { object: volume, spec: volume.root.get('spec') } : undefined;
}

const hashes = new WeakMap<KubeObject, { input: string; name: string }>();

/** Undefined for an in-tree volume, whose handle is translated first. */
export function expectedName(
  attachment: KubeObject,
  source: AttachedVolume | undefined,
  driver?: string,
): string | undefined {
  if (!source) return undefined;
  const csi = source.spec.get('csi');
  const parts = [
    literalValue(csi.get('volumeHandle')),
    driver ?? literalValue(csi.get('driver')),
    literalValue(attachment.root.at('spec.nodeName')),
  ];
  if (parts.includes(undefined)) return undefined;
  const input = parts.join('');
  const known = hashes.get(attachment);
  const name = known?.input === input ? known.name : `csi-${bytesToHex(sha256(input))}`;
  hashes.set(attachment, { input, name });
  return name;
}

export function nameIssue(attachment: KubeObject, source: AttachedVolume | undefined): StatusIssue | undefined {
  const at = attachment.root.at('metadata.name');
  const name = literalValue(at);
  const expected = name && expectedName(attachment, source);
  if (!source || !name || !expected || name === expected) return undefined;
  // Only migrated in-tree volumes are inline in a cluster. One with a name of its own is a driver's test, not for any kubelet.
  if (source.object === attachment && !/^csi-[\da-f]{32,}$/.test(name)) return undefined;
  // A name made from the wrong attacher is that same mistake over again.
  if (name === expectedName(attachment, source, attachment.root.at('spec.attacher').string)) return undefined;
  return {
    rule: attachmentName,
    state: 'stuck',
    at,
    headline: 'Misnamed: the kubelet looks for another name',
    cause: `The kubelet looks for this attachment as ${expected}, the SHA-256 of the volume's handle, its driver and the node, so it will not find this one.`,
    evidence: [
      ...['volumeHandle', 'driver'].map((key) => ({ object: source.object, at: source.spec.get('csi').get(key) })),
      { object: attachment, at: attachment.root.at('spec.nodeName') },
    ],
    next: [
      { text: 'Create it under that name, or leave that to Kubernetes, which does so when a pod needs the volume.' },
    ],
    fixes: () => [
      { title: 'Use the name that the kubelet looks for', edits: replaceValue(attachment.chunk, at, expected) },
    ],
  };
}

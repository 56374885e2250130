// The name under which the kubelet looks for a VolumeAttachment.
import { sha256 } from '@noble/hashes/sha2';
import { bytesToHex } from '@noble/hashes/utils';
import { isFillInText } from '../text/wording';
import { replaceValue } from '../model/edits';
import type { Field } from '../model/field';
import type { KubeObject } from '../model/objects';
import type { ObjectLookup } from '../workspace/object-lookup';
import type { StatusIssue } from './explanation';

/** The volume that an attachment is for: a known PersistentVolume, or the spec inside it. */
export interface Source {
  readonly object: KubeObject;
  readonly spec: Field;
}

export function sourceOf(attachment: KubeObject, lookup: ObjectLookup): Source | undefined {
  const source = attachment.root.at('spec.source');
  const [inline, name] = [source.get('inlineVolumeSpec'), source.get('persistentVolumeName')];
  if (inline.present) return name.present ? undefined : { object: attachment, spec: inline };
  const volume = lookup.findUnique('PersistentVolume', name.string);
  return volume && !lookup.isPatched(volume) ? { object: volume, spec: volume.root.get('spec') } : undefined;
}

/** A value that is what it will be in the cluster. */
export const settled = ({ string }: Field): string | undefined =>
  string && !isFillInText(string) ? string : undefined;

const hashes = new WeakMap<KubeObject, { input: string; name: string }>();

/** Undefined for an in-tree volume, whose handle is translated first. */
export function expectedName(attachment: KubeObject, source: Source | undefined, driver?: string): string | undefined {
  if (!source) return undefined;
  const csi = source.spec.get('csi');
  const parts = [
    settled(csi.get('volumeHandle')),
    driver ?? settled(csi.get('driver')),
    settled(attachment.root.at('spec.nodeName')),
  ];
  if (parts.includes(undefined)) return undefined;
  const input = parts.join('');
  const known = hashes.get(attachment);
  const name = known?.input === input ? known.name : `csi-${bytesToHex(sha256(input))}`;
  hashes.set(attachment, { input, name });
  return name;
}

export function nameConcern(attachment: KubeObject, source: Source | undefined): StatusIssue | undefined {
  const at = attachment.root.at('metadata.name');
  const name = settled(at);
  const expected = name && expectedName(attachment, source);
  if (!source || !name || !expected || name === expected) return undefined;
  // Only migrated in-tree volumes are inline in a cluster. One with a name of its own is a driver's test, not for any kubelet.
  if (source.object === attachment && !/^csi-[\da-f]{32,}$/.test(name)) return undefined;
  // A name made from the wrong attacher is that same mistake over again.
  if (name === expectedName(attachment, source, attachment.root.at('spec.attacher').string)) return undefined;
  return {
    code: 'attachment-name',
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

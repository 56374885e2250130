// Volumes, attachments and snapshot contents have no namespace, so a dump of one namespace has those of all others too.
import type { KubeObject } from '../model/objects';
import { SourceFile } from '../model/source-file';
import { CLAIM, VOLUME } from '../workspace/keys';

/** Takes Lists as kubectl prints them, and leaves out the items that serve another namespace. */
export function withinNamespaces(text: string, namespaces: readonly string[]): string {
  const file = new SourceFile(text);
  const ofKind = (wanted: string): KubeObject[] => file.objects.filter(({ kind, owner }) => kind === wanted && !owner);
  const valueOf = ({ root }: KubeObject, path: string): string | undefined => root.at(path).string;
  const isElsewhere = (namespace: string | undefined): boolean =>
    namespace !== undefined && !namespaces.includes(namespace);
  // A claim here may ask for a volume or a content that another namespace holds, and that is then its trouble.
  const wanted = new Set([
    ...ofKind(CLAIM).map((claim) => valueOf(claim, 'spec.volumeName')),
    ...ofKind('VolumeSnapshot').map((snapshot) => valueOf(snapshot, 'spec.source.volumeSnapshotContentName')),
  ]);
  const foreign = (kind: string, path: string): KubeObject[] =>
    ofKind(kind).filter((object) => isElsewhere(valueOf(object, path)) && !wanted.has(object.name));
  const volumes = foreign(VOLUME, 'spec.claimRef.namespace');
  const volumeNames = new Set(volumes.map(({ name }) => name));
  const dropped = [
    ...volumes,
    ...foreign('VolumeSnapshotContent', 'spec.volumeSnapshotRef.namespace'),
    ...ofKind('VolumeAttachment').filter((object) =>
      volumeNames.has(valueOf(object, 'spec.source.persistentVolumeName')),
    ),
  ];
  const spans = dropped
    .filter(({ chunk }) => chunk.context.isItem)
    .map(({ chunk }) => ({ start: file.toFileOffset(chunk, 0), length: chunk.text.length }))
    .sort((a, b) => a.start - b.start);
  let from = 0;
  let kept = '';
  for (const { start, length } of spans) {
    kept += text.slice(from, start);
    from = start + length;
  }
  return (kept + text.slice(from)).replace(/^items:\n(?=kind: List)/gm, 'items: []\n');
}

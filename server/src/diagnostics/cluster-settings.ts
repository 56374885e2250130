// Writes what a cluster has into the text of `.kubestow.yaml`, and leaves the rest of it as it is.
import { parseRelease, releaseName } from '../catalog/releases';
import { Chunk } from '../model/chunk';
import { applyEdits, lineEndOf, removeEntry, setValue, type Edit, type Literal } from '../model/edits';
import { Field } from '../model/field';
import { SourceFile } from '../model/source-file';
import { blockLines } from '../model/yaml-writing';
import { kindsNotRead } from '../status/not-read';

export interface ClusterSettingsResult {
  /** Missing where nothing could be written. */
  readonly text?: string;
  /** What was written and what was not, for the user. */
  readonly message: string;
}

function edited(text: string, edit: (chunk: Chunk, root: Field) => Edit[] | undefined): string | undefined {
  const chunk = new Chunk(text);
  const edits = chunk.broken ? undefined : edit(chunk, Field.root(chunk.root, undefined, false));
  return edits && applyEdits(text, edits);
}

function withKey(text: string | undefined, key: string, value: Literal): string | undefined {
  if (text === undefined) return undefined;
  const hasList = Field.root(new Chunk(text).root, undefined, false).get(key).items.length > 0;
  const cleared = hasList ? edited(text, (chunk, root) => removeEntry(chunk, root.get(key))) : text;
  if (cleared === undefined) return undefined;
  return edited(cleared, (chunk, root) => {
    if (root.present) return setValue(chunk, root.get(key), value);
    const newline = lineEndOf(cleared);
    const start = cleared === '' || cleared.endsWith('\n') ? '' : newline;
    return [
      { start: cleared.length, end: cleared.length, text: start + blockLines(key, value, 2).join(newline) + newline },
    ];
  });
}

/** `dump` holds the cluster's classes, and `version` is such as `1.34`. */
export function withClusterSettings(configuration: string, dump: string, version: string): ClusterSettingsResult {
  const file = new SourceFile(dump);
  if (kindsNotRead(file).length > 0)
    return { message: 'The storage classes could not be read, so nothing was written.' };
  const classes = file.objects.flatMap(({ kind, name }) => (kind === 'StorageClass' && name ? name : []));
  const release = parseRelease(version);
  const withRelease = release ? withKey(configuration, 'kubernetesVersion', releaseName(release)) : configuration;
  const text = withKey(withRelease, 'storageClasses', classes);
  if (text === undefined) return { message: '.kubestow.yaml has a mistake, so nothing was written. Correct it first.' };
  const count = `${classes.length} storage ${classes.length === 1 ? 'class' : 'classes'}`;
  const message = release
    ? `Wrote Kubernetes ${version} and ${count} to .kubestow.yaml.`
    : `Wrote ${count} to .kubestow.yaml. Kubestow does not know Kubernetes ${version}, so the release is unchanged.`;
  return { text, message };
}

// Velero's schedules, which choose claims by namespace, kind and labels.
import picomatch from 'picomatch';
import type { Field } from '../../model/field';
import { NAMESPACE, RELATED, VELERO_EXCLUSION } from '../../model/related-kinds';
import { readLabels } from '../../model/selector';
import { everyRelated, relatedKey } from '../../workspace/keys';
import {
  allOf,
  anyOf,
  backupBy,
  backupIf,
  IF_MOUNTED,
  IF_SELECTED,
  labelsOfClaim,
  mayBeMarked,
  mountsOfClaim,
  not,
  notPaused,
  releasesOf,
  selects,
  UNLESS_MARKED,
  type Backup,
  type BackupSubject,
  type Mount,
  type Need,
  type Verdict,
} from './backup';
import { abilitiesFor, asksForFiles, takesSnapshots } from './velero-data';

const CLAIM_WORDS = ['persistentvolumeclaims', 'persistentvolumeclaim', 'pvc'];
const VOLUME_WORDS = ['persistentvolumes', 'persistentvolume', 'pv'];
const POD_WORDS = ['pods', 'pod', 'po'];

function isExcluded(metadata: Field): Verdict {
  const label = metadata.get('labels').get(VELERO_EXCLUSION);
  return label.isPlaceholder ? undefined : label.string === 'true';
}

const SCHEDULES = everyRelated(RELATED.velero);
const EXCLUDED_NAMESPACES = relatedKey(NAMESPACE, ({ name, root }) =>
  name && isExcluded(root.get('metadata')) ? [name] : [],
);

/** `list` ends the names of two keys, as `Namespaces` does. An empty list includes everything. */
function passes(template: Field, list: string, matches: (pattern: string) => boolean): Verdict {
  const names = (field: Field): Verdict => {
    if (field.strings.some(matches)) return true;
    return field.isPlaceholder || field.strings.length < field.items.length ? undefined : false;
  };
  const included = template.get(`included${list}`);
  const includesAll = included.items.length === 0 && !included.isPlaceholder;
  return allOf([includesAll || names(included), not(names(template.get(`excluded${list}`)))]);
}

function takesNamespace(template: Field, namespace: string): Verdict {
  if (namespace !== '')
    return passes(template, 'Namespaces', (glob) => glob !== '' && picomatch.isMatch(namespace, glob));
  const includesAll = template.get('includedNamespaces').items.every(({ string }) => string === '*');
  return includesAll && template.get('excludedNamespaces').items.length === 0 ? true : undefined;
}

const meaning =
  (words: readonly string[]) =>
  (word: string): boolean =>
    word === '*' || words.includes(word.toLowerCase());

const takesKind = (template: Field, words: readonly string[]): Verdict =>
  allOf(['Resources', 'NamespaceScopedResources'].map((list) => passes(template, list, meaning(words))));

/** A claim brings its PersistentVolume along, unless the filters keep that out. */
function takesVolumes(template: Field): boolean {
  const excluded = ['excludedResources', 'excludedClusterScopedResources'].flatMap((key) => template.get(key).strings);
  if (excluded.some(meaning(VOLUME_WORDS))) return false;
  return (
    template.get('includeClusterResources').boolean ?? passes(template, 'Resources', meaning(VOLUME_WORDS)) !== false
  );
}

/** Velero saves the data in one of two ways: a snapshot of the volume, or a copy of the files that a pod mounts. */
function dataNeeds(template: Field, subject: BackupSubject): Need[] {
  const selectors = [template.get('labelSelector'), ...template.get('orLabelSelectors').items].filter(
    ({ present }) => present,
  );
  const takesPod = ({ metadata, isKnown }: Mount): Verdict =>
    allOf([
      takesKind(template, POD_WORDS),
      not(isExcluded(metadata)),
      selects(selectors, isKnown ? readLabels(metadata.get('labels')) : undefined),
    ]);
  const mounts = mountsOfClaim(subject);
  const { canSnapshot, canCopyFiles } = abilitiesFor(subject);
  const asking = mounts.map((mount) => asksForFiles(template, mount, subject));
  const isBlock = subject.claim.root.at('spec.volumeMode').string === 'Block';
  const isAsked =
    mounts.length > 0 ? anyOf(mounts.map((mount, index) => allOf([takesPod(mount), asking[index]]))) : undefined;
  const files = allOf([canCopyFiles, !isBlock, takesKind(template, POD_WORDS), isAsked]);
  const snapshot = allOf([
    canSnapshot,
    takesSnapshots(template, subject),
    // Asking for the files turns the snapshot off, even where they are then not copied.
    !asking.includes(true),
    // Only a CSI snapshot can do without the PersistentVolume.
    takesVolumes(template) || undefined,
  ]);
  const ifFilesAreCopied =
    mounts.length > 0 ? "if Velero copies the volume's files" : `${IF_MOUNTED} and Velero copies its files`;
  return [
    // A pod that is selected brings its claims along.
    [anyOf([selects(selectors, labelsOfClaim(subject.claim)), ...mounts.map(takesPod)]), IF_SELECTED],
    [anyOf([snapshot, files]), snapshot === false ? ifFilesAreCopied : 'if Velero can take a snapshot of the volume'],
  ];
}

/** `schedule` is a Schedule's spec, or an entry of `schedules` in the chart's values. */
function judge(backup: Backup, schedule: Field, subject: BackupSubject): Backup[] {
  const { claim, namespace } = subject;
  const template = schedule.get('template');
  return backupIf(backup, [
    notPaused(schedule.get('paused')),
    [takesNamespace(template, namespace), "if it includes the claim's namespace"],
    [takesKind(template, CLAIM_WORDS), 'if it includes claims'],
    [not(isExcluded(claim.root.get('metadata'))), UNLESS_MARKED],
    [mayBeMarked(claim, VELERO_EXCLUSION) ? undefined : true, UNLESS_MARKED],
    ...dataNeeds(template, subject),
    [template.get('resourcePolicy').present ? undefined : true, 'unless its resource policy skips the volume'],
  ]);
}

export function veleroBackups(subject: BackupSubject): Backup[] {
  const { namespace, lookup } = subject;
  if (lookup.findInCluster(EXCLUDED_NAMESPACES, namespace).length > 0) return [];
  const written = lookup
    .findInCluster(SCHEDULES, '')
    .flatMap((one) => judge(backupBy('Velero', one), one.root.get('spec'), subject));
  const ofCharts = releasesOf('velero', lookup).flatMap((object) =>
    object.root
      .at('values.schedules')
      .entries.filter((at) => !at.get('disabled').boolean)
      .flatMap((at) => judge({ label: `Velero Schedule ${at.name}`, object, at }, at, subject)),
  );
  return [...written, ...ofCharts];
}

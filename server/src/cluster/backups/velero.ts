// Velero's schedules, which choose claims by namespace, kind and labels.
import picomatch from 'picomatch';
import type { Field } from '../../model/field';
import { podSpecOf, type KubeObject } from '../../model/objects';
import { HELM_RELEASE, RELATED, veleroSchedulesIn } from '../../model/related-kinds';
import { readLabels } from '../../model/selector';
import { everyRelated, WORKLOADS_BY_CLAIM } from '../../workspace/keys';
import { backupBy, IF_SELECTED, labelsOfClaim, selects, type Backup, type BackupSubject } from './backup';

const SCHEDULES = everyRelated(RELATED.velero);
const RELEASES = everyRelated(HELM_RELEASE);
const CLAIM_WORDS = ['persistentvolumeclaims', 'persistentvolumeclaim', 'pvc'];

/** A pod that mounts the claim. */
interface Mount {
  readonly metadata: Field;
  readonly volume: string | undefined;
  readonly isKnown: boolean;
}

function mountsOfClaim({ claim, name, namespace, lookup }: BackupSubject): Mount[] {
  const mountBy = (workload: KubeObject, volume: string | undefined): Mount => ({
    metadata: (podSpecOf(workload).parent ?? workload.root).get('metadata'),
    volume,
    isKnown: workload.declaredBy === undefined,
  });
  if (claim.owner) return [mountBy(claim.owner, claim.name)];
  return lookup.findNearestIn(WORKLOADS_BY_CLAIM, namespace, name ?? '').map((workload) => {
    const volumes = podSpecOf(workload).get('volumes').items;
    const volume = volumes.find((one) => one.at('persistentVolumeClaim.claimName').string === name);
    return mountBy(workload, volume?.get('name').string);
  });
}

/** An empty list includes everything. Undefined if a value that is unknown may decide. */
function passes(included: Field, excluded: Field, matches: (pattern: string) => boolean): boolean | undefined {
  const names = (list: Field): boolean | undefined => {
    if (list.strings.some(matches)) return true;
    return list.isPlaceholder || list.strings.length < list.items.length ? undefined : false;
  };
  const isIncluded = included.items.length === 0 && !included.isPlaceholder ? true : names(included);
  const isExcluded = names(excluded);
  if (isIncluded === false || isExcluded === true) return false;
  return isIncluded && isExcluded === false ? true : undefined;
}

function takesNamespace(template: Field, namespace: string): boolean | undefined {
  const included = template.get('includedNamespaces');
  const excluded = template.get('excludedNamespaces');
  if (namespace !== '') return passes(included, excluded, (glob) => glob !== '' && picomatch.isMatch(namespace, glob));
  const takesAll = included.items.every(({ string }) => string === '*') && excluded.items.length === 0;
  return takesAll ? true : undefined;
}

function takesClaims(template: Field): boolean {
  const meansClaims = (word: string): boolean => word === '*' || CLAIM_WORDS.includes(word.toLowerCase());
  return ['Resources', 'NamespaceScopedResources'].every(
    (list) => passes(template.get(`included${list}`), template.get(`excluded${list}`), meansClaims) !== false,
  );
}

/** Without snapshots, a backup holds the data only of the volumes whose files are copied. */
function copiesData(template: Field, mounts: readonly Mount[]): boolean | undefined {
  if (template.get('snapshotVolumes').boolean !== false) return true;
  const isListed = (key: string): boolean =>
    mounts.some(({ metadata, volume = '' }) =>
      metadata.get('annotations').get(`backup.velero.io/${key}`).string?.split(',').includes(volume),
    );
  const byDefault = template.get('defaultVolumesToFsBackup').boolean ?? template.get('defaultVolumesToRestic').boolean;
  if (byDefault !== true && isListed('backup-volumes')) return true;
  if (isListed('backup-volumes-excludes')) return false;
  return byDefault === false && mounts.some(({ isKnown }) => !isKnown) ? undefined : byDefault;
}

function judge(backup: Backup, template: Field, subject: BackupSubject): Backup[] {
  const inNamespace = takesNamespace(template, subject.namespace);
  if (inNamespace === false || !takesClaims(template)) return [];
  const mounts = mountsOfClaim(subject);
  const selectors = [template.get('labelSelector'), ...template.get('orLabelSelectors').items];
  // A pod that is selected brings its claims along.
  const podLabels = mounts.map(({ metadata, isKnown }) => (isKnown ? readLabels(metadata.get('labels')) : undefined));
  const isSelected = selects(
    selectors.filter(({ present }) => present),
    [labelsOfClaim(subject.claim), ...podLabels],
  );
  const hasData = copiesData(template, mounts);
  if (isSelected === false || hasData === false) return [];
  const conditions = [
    !inNamespace && "if it includes the claim's namespace",
    !isSelected && IF_SELECTED,
    !hasData && "if Velero copies the volume's files",
    template.get('resourcePolicy').present && 'unless its resource policy skips the volume',
  ];
  return [{ ...backup, condition: conditions.find((condition) => condition !== false) }];
}

export function veleroBackups(subject: BackupSubject): Backup[] {
  const { claim, lookup } = subject;
  if (claim.root.at('metadata.labels').get('velero.io/exclude-from-backup').string === 'true') return [];
  const schedules = lookup.findInCluster(SCHEDULES, '');
  const written = schedules
    .filter(({ root }) => root.at('spec.paused').boolean !== true)
    .flatMap((schedule) => judge(backupBy('Velero', schedule), schedule.root.at('spec.template'), subject));
  // Where the chart is rendered, its schedules are among the written ones.
  const isRendered = (key: string): boolean => schedules.some(({ name }) => name?.endsWith(`velero-${key}`));
  const ofCharts = lookup.findInCluster(RELEASES, '').flatMap((object) =>
    veleroSchedulesIn(object.root)
      .filter((at) => !at.get('disabled').boolean && !at.get('paused').boolean && !isRendered(at.name))
      .flatMap((at) => judge({ label: `Velero Schedule ${at.name}`, object, at }, at.get('template'), subject)),
  );
  return [...written, ...ofCharts];
}

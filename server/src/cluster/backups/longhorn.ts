// Longhorn's recurring jobs, which find their volumes by labels.
import { parse } from 'jsonc-parser';
import type { KubeObject } from '../../model/objects';
import { RELATED } from '../../model/related-kinds';
import { everyRelated } from '../../workspace/keys';
import { bindingOf, driverOf } from '../binding/binder';
import { classNameOf, classOf } from '../binding/claim-class';
import { backupBy, type Backup, type BackupSubject } from './backup';

const JOBS = everyRelated(RELATED.longhorn);
const DRIVER = 'driver.longhorn.io';
const JOB_LABEL = 'recurring-job.longhorn.io/';
const GROUP_LABEL = 'recurring-job-group.longhorn.io/';
const SOURCE_LABEL = `${JOB_LABEL}source`;

/** The other tasks make snapshots, which are lost with the volume, or tidy up. */
const BACKUP_TASKS = ['backup', 'backup-force-create'];

/** A class lists jobs and groups as JSON, as in `[{"name": "nightly", "isGroup": true}]`. */
function labelsFromClass(storageClass: KubeObject | undefined): string[] {
  const listed: unknown = parse(storageClass?.root.at('parameters.recurringJobSelector').string ?? '[]');
  const selectors = (Array.isArray(listed) ? listed : []) as ({ name?: unknown; isGroup?: unknown } | null)[];
  return selectors.map((selector) => `${selector?.isGroup ? GROUP_LABEL : JOB_LABEL}${String(selector?.name)}`);
}

/** A claim's own labels count only if it is marked as their source. A volume with none is in the group `default`. */
function labelsOfVolume(claim: KubeObject, storageClass: KubeObject | undefined): string[] {
  const enabled = claim.root
    .at('metadata.labels')
    .entries.filter(({ string }) => string === 'enabled')
    .map(({ name }) => name);
  const own = enabled.filter(
    (key) => key !== SOURCE_LABEL && (key.startsWith(JOB_LABEL) || key.startsWith(GROUP_LABEL)),
  );
  const labels = enabled.includes(SOURCE_LABEL) ? own : labelsFromClass(storageClass);
  return labels.length > 0 ? labels : [`${GROUP_LABEL}default`];
}

export function longhornBackups({ claim, lookup }: BackupSubject): Backup[] {
  const jobs = lookup
    .findInCluster(JOBS, '')
    .filter(({ root }) => BACKUP_TASKS.includes(root.at('spec.task').string ?? ''));
  if (jobs.length === 0) return [];
  const storageClass = classOf(claim, lookup);
  const className = classNameOf(claim, lookup);
  const driver = driverOf(bindingOf(claim, lookup)) ?? storageClass?.root.get('provisioner').string;
  // Longhorn itself creates the class `longhorn`, so the files seldom have it.
  const isLonghorn = driver === undefined ? className === 'longhorn' : driver === DRIVER;
  if (!isLonghorn && (driver !== undefined || className?.includes('longhorn') === false)) return [];
  const labels = labelsOfVolume(claim, storageClass);
  const isAssigned = ({ name, root }: KubeObject): boolean =>
    labels.includes(`${JOB_LABEL}${name}`) ||
    root.at('spec.groups').strings.some((group) => labels.includes(`${GROUP_LABEL}${group}`));
  return jobs
    .filter(isAssigned)
    .map((job) => backupBy('Longhorn', job, isLonghorn ? undefined : 'if Longhorn provides the volume'));
}

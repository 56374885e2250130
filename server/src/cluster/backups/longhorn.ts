// Longhorn's recurring jobs, which find their volumes by labels.
import { parse } from 'jsonc-parser';
import type { KubeObject } from '../../model/objects';
import { RELATED } from '../../model/related-kinds';
import { everyRelated } from '../../workspace/keys';
import { bindingOf, driverOf, volumeOf } from '../binding/binder';
import { classNameOf, classOf } from '../binding/claim-class';
import {
  backupBy,
  backupIf,
  IF_MOUNTED,
  mayBeMarked,
  mountsOfClaim,
  type Backup,
  type BackupSubject,
  type Verdict,
} from './backup';

const JOBS = everyRelated(RELATED.longhorn);
const DRIVER = 'driver.longhorn.io';
const LABEL_START = 'recurring-job';
const JOB_LABEL = `${LABEL_START}.longhorn.io/`;
const GROUP_LABEL = `${LABEL_START}-group.longhorn.io/`;
const DEFAULT_GROUP = `${GROUP_LABEL}default`;
const SOURCE_LABEL = `${JOB_LABEL}source`;

/** The other tasks make snapshots, which are lost with the volume, or tidy up. */
const BACKUP_TASKS = ['backup', 'backup-force-create'];

/** A class lists jobs and groups as JSON, as in `[{"name": "nightly", "isGroup": true}]`. */
function labelsFromClass(storageClass: KubeObject | undefined): string[] {
  const listed: unknown = parse(storageClass?.root.at('parameters.recurringJobSelector').string ?? '[]');
  const selectors = (Array.isArray(listed) ? listed : []) as ({ name?: unknown; isGroup?: unknown } | null)[];
  if (selectors.length === 0) return [DEFAULT_GROUP];
  return selectors.map((selector) => `${selector?.isGroup ? GROUP_LABEL : JOB_LABEL}${String(selector?.name)}`);
}

/** Undefined unless the claim is marked as the source of its volume's labels. */
function labelsFromClaim({ root }: KubeObject): string[] | undefined {
  const labels = root.at('metadata.labels');
  if (labels.get(SOURCE_LABEL).string !== 'enabled') return undefined;
  const own = labels.entries.filter(
    ({ name }) => name !== SOURCE_LABEL && (name.startsWith(JOB_LABEL) || name.startsWith(GROUP_LABEL)),
  );
  // A label of any value keeps the volume out of the default group.
  return own.length > 0 ? own.filter(({ string }) => string === 'enabled').map(({ name }) => name) : [DEFAULT_GROUP];
}

/** Longhorn itself creates the class `longhorn`, so the files seldom have it. */
function guessFrom(className: string | undefined): Verdict {
  if (className === 'longhorn') return true;
  return className === undefined || className.includes('longhorn') ? undefined : false;
}

export function longhornBackups(subject: BackupSubject): Backup[] {
  const { claim, lookup } = subject;
  const jobs = lookup
    .findInCluster(JOBS, '')
    .filter(({ root }) => BACKUP_TASKS.includes(root.at('spec.task').string ?? ''));
  if (jobs.length === 0) return [];
  const binding = bindingOf(claim, lookup);
  const hasOwnVolume = volumeOf(binding) !== undefined;
  // A class gives nothing to a volume that it did not provision.
  const storageClass = hasOwnVolume ? undefined : classOf(claim, lookup);
  const driver = driverOf(binding) ?? storageClass?.root.get('provisioner').string;
  const isLonghorn = hasOwnVolume || driver !== undefined ? driver === DRIVER : guessFrom(classNameOf(claim, lookup));
  const own = labelsFromClaim(claim);
  const labels = own ?? labelsFromClass(storageClass);
  const isAssigned = ({ name, root }: KubeObject): boolean =>
    labels.includes(`${JOB_LABEL}${name}`) ||
    root.at('spec.groups').strings.some((group) => labels.includes(`${GROUP_LABEL}${group}`));
  const hasUnknownLabels = !own && mayBeMarked(claim, LABEL_START);
  return jobs.flatMap((job) =>
    backupIf(backupBy('Longhorn', job), [
      [isLonghorn, 'if Longhorn provides the volume'],
      [hasUnknownLabels ? undefined : isAssigned(job), "if the claim's labels assign it"],
      // By default, a job passes over a volume that is detached.
      [mountsOfClaim(subject).length > 0 || undefined, IF_MOUNTED],
    ]),
  );
}

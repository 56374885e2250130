// Whether Velero can save what is in a volume, and not only the claim.
import { driverFor, inTreePlugin } from '../../catalog/drivers';
import type { Field } from '../../model/field';
import { bindingOf, driverOf, NO_PROVISIONER, volumeOf } from '../binding/binder';
import { classNameOf } from '../binding/claim-class';
import { allOf, isOn, mayBeMarked, releasesOf, type BackupSubject, type Mount, type Verdict } from './backup';

export interface Abilities {
  readonly canSnapshot: Verdict;
  readonly canCopyFiles: Verdict;
}

const OPT_IN = 'backup.velero.io/backup-volumes';
const OPT_OUT = `${OPT_IN}-excludes`;

// These match the provisioner rancher.io/local-path and the classes local-path and nfs-client.
const HOST_PATH_NAME = /local-path|hostpath/;
const NO_SNAPSHOTS_NAME = /local|hostpath|nfs/;

/** Velero passes over a volume that it cannot save, and still calls the backup complete. */
export function abilitiesFor({ claim, lookup }: BackupSubject): Abilities {
  const binding = bindingOf(claim, lookup);
  const source = volumeOf(binding)?.root.get('spec');
  if (source?.get('hostPath').present) return { canSnapshot: false, canCopyFiles: false };
  const provisioner = binding.storageClass?.root.get('provisioner').string;
  if (source?.get('nfs').present || source?.get('local').present || (!source && provisioner === NO_PROVISIONER))
    return { canSnapshot: false, canCopyFiles: true };
  const driver = driverOf(binding);
  if (driver) return { canSnapshot: driverFor(driver)?.VolumeSnapshotClass !== false, canCopyFiles: true };
  const name = provisioner ?? classNameOf(claim, lookup) ?? '';
  const isDoubtful = provisioner ? !inTreePlugin(provisioner) : NO_SNAPSHOTS_NAME.test(name);
  return { canSnapshot: isDoubtful ? undefined : true, canCopyFiles: HOST_PATH_NAME.test(name) ? undefined : true };
}

const valuesOf = ({ lookup }: BackupSubject): Field | undefined => releasesOf('velero', lookup)[0]?.root.get('values');

export function takesSnapshots(template: Field, subject: BackupSubject): Verdict {
  const values = valuesOf(subject);
  const hasCsi = values?.at('configuration.features').string?.includes('EnableCSI');
  // Without either of these, it takes a VolumeSnapshotLocation from outside the chart.
  const isSetUp = values?.get('snapshotsEnabled').boolean === false && !hasCsi ? undefined : true;
  const asked = template.get('snapshotVolumes');
  return allOf([isSetUp, asked.present ? isOn(asked) : true]);
}

/** Whether the pod, the schedule or the server asks for the files of this volume to be copied. */
export function asksForFiles(
  template: Field,
  { metadata, volume = '', isKnown }: Mount,
  subject: BackupSubject,
): Verdict {
  const isListed = (key: string): boolean =>
    metadata.get('annotations').get(key).string?.split(',').includes(volume) === true;
  const byDefault = [
    template.get('defaultVolumesToFsBackup'),
    template.get('defaultVolumesToRestic'),
    valuesOf(subject)?.at('configuration.defaultVolumesToFsBackup'),
  ].find((field) => field?.present)?.boolean;
  if (byDefault !== true && isListed(OPT_IN)) return true;
  if (isListed(OPT_OUT)) return false;
  if (byDefault === true) return mayBeMarked(subject.claim, OPT_OUT) ? undefined : true;
  return isKnown ? byDefault : undefined;
}

import { reservedFor } from '../../catalog/reserved-parameters';
import { findReserved } from '../../cluster/parameter-spelling';
import { valueProblem } from '../../cluster/parameter-values';
import type { Parameters } from '../../cluster/parameters';
import { replaceValue, setValue } from '../../model/edits';
import { labelOf } from '../../model/field-label';
import { isFillInText, listed, quoted } from '../../text/wording';
import type { Fix, Rule } from '../rule';
import { driverCheck, settingFix, type DriverFinding } from './check';

const rule: Rule = {
  code: 'shared-subdirectory',
  severity: 'warning',
  summary: 'Several claims can get one directory or share, which is deleted with any of them.',
  description:
    'Deleting one claim erases the files of all, so set `persistentVolumeReclaimPolicy: Retain` on the volumes that exist: a change to the class does not reach them. ' +
    "With `reclaimPolicy: Delete`, the NFS and SMB drivers delete a volume's `subDir`, and Azure Files its `shareName`. The name is unique only if it holds " +
    '`${pv.metadata.name}`, or both `${pvc.metadata.namespace}` and `${pvc.metadata.name}`. To share on purpose, set `reclaimPolicy: Retain`.',
};

const hasProvisionerSecret = (parameters: Parameters): boolean =>
  reservedFor('StorageClass')?.pairs.some(
    ({ id, name }) => (id === '' || id === 'provisioner') && findReserved(name, parameters),
  ) === true;

function* find(parameters: Parameters): Iterable<DriverFinding> {
  const { chunk, object } = parameters;
  const policy = object.root.get('reclaimPolicy');
  if (!policy.absent && policy.string !== 'Delete') return;
  for (const at of parameters.entries) {
    const directory = parameters.known(at.name)?.facts.directory;
    const text = at.string;
    if (!directory || !text || isFillInText(text) || valueProblem(at, parameters)) continue;
    const { uniqueWith, keptWhen, movedWhen, noun = 'directory', separator = '/' } = directory;
    if (uniqueWith.some((tokens) => tokens.every((token) => text.includes(token)))) continue;
    if (!parameters.admits({ unless: keptWhen })) continue;
    if (directory.needsProvisionerSecret && !hasProvisionerSecret(parameters)) continue;

    const isMoved = movedWhen !== undefined && parameters.holds(movedWhen) === true;
    const token = uniqueWith[0]?.join(separator) ?? '';
    const keeping = Object.entries(keptWhen ?? {}).flatMap(([key, test]) =>
      Array.isArray(test) ? [{ key, value: String(test[0]) }] : [],
    );
    const remedies = [
      'set reclaimPolicy to Retain',
      ...keeping.map(({ key, value }) => `set ${key} to ${value}`),
      `put ${token} in the name`,
    ];
    const message =
      `Deleting one claim ${isMoved ? `renames the ${noun} under the others` : 'erases the files of all'}: ` +
      `${labelOf(at)} ${quoted(text)} can be the same ${noun} for several claims. ` +
      `Set the volumes that exist to Retain first. For new ones, ${listed(remedies)}.`;
    const fixes = (): Fix[] => [
      {
        title: `Add ${token} to the name`,
        edits: replaceValue(chunk, at, `${text.replace(/\/$/, '')}${separator}${token}`),
        warning: `new claims start empty, without the files of this ${noun}`,
      },
      ...keeping.map(({ key, value }) => settingFix(parameters, key, value)),
      { title: 'Set reclaimPolicy to Retain', edits: setValue(chunk, policy, 'Retain') },
    ];
    yield { rule, at, severity: isMoved ? 'info' : 'warning', message, fixes };
  }
}

export const sharedSubdirectory = driverCheck([rule], find, ['StorageClass']);

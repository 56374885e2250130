// The checks that the binder makes on one claim and one volume. Which of them apply depends on who names whom.
import { isReliable } from '../../model/certainty';
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import { listed, quoted } from '../../text/wording';
import type { ObjectLookup } from '../../workspace/object-lookup';
import { requirementText, satisfies } from '../../model/selector';
import { classField, sizeField, volumeTerms, type ClaimTerms, type VolumeTerms } from '../../model/binding-spec';

export type CheckName =
  'claimRef' | 'deleting' | 'size' | 'accessModes' | 'volumeMode' | 'attributesClass' | 'class' | 'selector';

export interface FailedCheck {
  readonly check: CheckName;
  /** Both values, as a clause in which "it" is the volume. */
  readonly text: string;
  readonly onClaim: Field;
  readonly onVolume: Field;
}

export interface VolumeFit {
  readonly volume: KubeObject;
  readonly failures: readonly FailedCheck[];
  /** Some value is not known yet. Without failures, this leaves the answer open. */
  readonly unsure: boolean;
}

/** `stale`: it names this claim, but with the uid of an earlier one. */
export type Reservation = 'none' | 'this' | 'stale' | 'other' | 'unknown';

export function reservationOf(volume: KubeObject, claim: KubeObject, lookup: ObjectLookup): Reservation {
  const claimRef = volume.root.at('spec.claimRef');
  if (claimRef.absent) return 'none';
  const [name, namespace, uid] = ['name', 'namespace', 'uid'].map((key) => claimRef.get(key).text);
  const metadata = claim.root.get('metadata');
  if (name === undefined || claim.owner || claim.name === undefined) return 'unknown';
  if (name !== claim.name || namespace === '') return 'other';
  if (namespace === undefined || uid === undefined || metadata.get('namespace').isPlaceholder) return 'unknown';
  if (!['', namespace].includes(lookup.namespaceOf(claim)) && namespace !== claim.namespace) return 'other';
  const ownUid = metadata.get('uid').text;
  if (uid === '' || uid === ownUid) return 'this';
  // A claim with no uid may be the very manifest of the one that holds the volume now.
  return ownUid === undefined || (ownUid === '' && volume.root.at('status.phase').string === 'Bound')
    ? 'unknown'
    : 'stale';
}

function reservationText(
  reservation: Reservation,
  volume: KubeObject,
  claim: KubeObject,
  lookup: ObjectLookup,
): string {
  const [name = '', namespace = '', uid = ''] = ['name', 'namespace', 'uid'].map(
    (key) => volume.root.at('spec.claimRef').get(key).string,
  );
  if (reservation === 'stale') {
    const ownUid = claim.root.at('metadata.uid').string;
    return `its claimRef holds the uid ${quoted(uid)} of an earlier claim, and this one ${ownUid ? `has ${quoted(ownUid)}` : 'will get a new one'}`;
  }
  if (name === claim.name && namespace === '')
    return `its claimRef names ${quoted(name)} without a namespace, which matches no claim`;
  const inNamespace = (where: string, what: string): string => quoted(where ? `${where}/${what}` : what);
  return `its claimRef reserves it for ${inNamespace(namespace, name)}, not ${inNamespace(lookup.namespaceOf(claim), claim.name ?? '')}`;
}

/** A clause if the check fails, false if it passes, undefined if a value is unknown. */
type Test = (claim: ClaimTerms, volume: VolumeTerms) => string | false | undefined;

const sameName =
  (term: 'className' | 'attributesClass', noun: string): Test =>
  ({ [term]: wanted }, { [term]: offered }) => {
    if (wanted === undefined || offered === undefined) return undefined;
    return (
      wanted !== offered &&
      `${offered ? `its ${noun} is ${quoted(offered)}` : `it has no ${noun}`}, but the claim asks for ${wanted ? quoted(wanted) : 'none'}`
    );
  };

const at =
  (path: string) =>
  (object: KubeObject): Field =>
    object.root.at(path);

const CHECKS: readonly {
  check: CheckName;
  test: Test;
  field: (object: KubeObject) => Field;
  volumeField?: (object: KubeObject) => Field;
}[] = [
  {
    check: 'deleting',
    field: at('spec.volumeName'),
    volumeField: at('metadata.deletionTimestamp'),
    test: (_, volume) => volume.deleting && 'it is being deleted',
  },
  {
    check: 'size',
    field: sizeField,
    test: ({ size: wanted }, { size }) =>
      wanted &&
      size &&
      size.compare(wanted) < 0 &&
      `its capacity is ${size.text}, but the claim requests ${wanted.text}`,
  },
  {
    check: 'accessModes',
    field: at('spec.accessModes'),
    test: ({ modes: wanted }, { modes }) =>
      wanted &&
      modes &&
      wanted.some((mode) => !modes.includes(mode)) &&
      `its accessModes are ${listed(modes, 'and')}, but the claim needs ${listed(wanted, 'and')}`,
  },
  {
    check: 'volumeMode',
    field: at('spec.volumeMode'),
    test: ({ volumeMode: wanted }, { volumeMode }) =>
      wanted === undefined || volumeMode === undefined
        ? undefined
        : wanted !== volumeMode && `its volumeMode is ${volumeMode}, but the claim's is ${wanted}`,
  },
  {
    check: 'attributesClass',
    field: at('spec.volumeAttributesClassName'),
    test: sameName('attributesClass', 'attributes class'),
  },
  { check: 'class', field: classField, test: sameName('className', 'storage class') },
  {
    check: 'selector',
    field: at('spec.selector'),
    volumeField: at('metadata.labels'),
    test: ({ selector }, { labels }) => {
      if (selector?.length === 0) return false;
      if (!selector || !labels) return undefined;
      const clauses = selector
        .filter((requirement) => !satisfies(labels, requirement))
        .slice(0, 5)
        .map((requirement) => {
          const value = labels.get(requirement.key);
          const has =
            value === undefined
              ? `it has no label ${quoted(requirement.key)}`
              : `it has the label ${quoted(`${requirement.key}=${value}`)}`;
          return `${has}, but the claim's selector asks for ${quoted(requirementText(requirement))}`;
        });
      return clauses.length > 0 && clauses.join('; ');
    },
  },
];

export function checkVolumeFits(claim: ClaimTerms, volume: KubeObject, lookup: ObjectLookup): VolumeFit {
  if (!isReliable(volume)) return { volume, failures: [], unsure: true };
  const volumeName = claim.object.root.at('spec.volumeName');
  const reservation = reservationOf(volume, claim.object, lookup);
  const isReservedForIt = reservation !== 'none' && reservation !== 'other';
  const failures: FailedCheck[] = [];
  let unsure = reservation === 'unknown';
  if (reservation === 'other' || reservation === 'stale') {
    const onVolume = volume.root.at(reservation === 'stale' ? 'spec.claimRef.uid' : 'spec.claimRef');
    failures.push({
      check: 'claimRef',
      text: reservationText(reservation, volume, claim.object, lookup),
      onClaim: volumeName,
      onVolume,
    });
  }
  // Where each names the other, the binder takes their word for it.
  if (volumeName.string && isReservedForIt) return { volume, failures, unsure };
  for (const { check, test, field, volumeField = field } of CHECKS) {
    if ((check === 'class' && isReservedForIt) || (check === 'selector' && (isReservedForIt || volumeName.string)))
      continue;
    const text = test(claim, volumeTerms(volume));
    unsure ||= text === undefined;
    if (text) failures.push({ check, text, onClaim: field(claim.object), onVolume: volumeField(volume) });
  }
  return { volume, failures, unsure };
}

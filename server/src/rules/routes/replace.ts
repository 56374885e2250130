// Routes for an update that the API server refuses, where no claim has to move.
import type { Outcome } from '../../account/outcome';
import { KIND_INFO } from '../../catalog/kinds';
import { commandOn, mergePatch } from '../../cluster/kubectl';
import { isLive, type KubeObject } from '../../model/objects';
import { CLAIM } from '../../workspace/keys';
import type { ClaimGroup } from './claims';
import { fileOf, type Delivery } from './delivery';
import type { Route, RouteContext } from './route';
import { chained, readInto, script, targetOf, variable, word } from './shell';
import { growClaims, orphanSets, retention } from './steps';

/** `grown` are those of the set's claims whose template asks for more. */
export function replaceStatefulSet(
  groups: readonly ClaimGroup[],
  grown: readonly ClaimGroup[],
  delivery: Delivery,
): Route {
  if (grown.length > 0) {
    const steps = [...delivery.suspend, growClaims(grown), orphanSets(groups), ...delivery.finish()];
    return { title: "Grow a StatefulSet's claims", steps };
  }
  const note = 'The claims that exist keep their old values, and only new ones follow the template.';
  return {
    title: 'Replace a StatefulSet and keep its claims',
    steps: [...delivery.suspend, orphanSets(groups), ...delivery.finish(note)],
  };
}

export function replaceVolume(outcome: Outcome, volume: KubeObject, delivery: Delivery, context: RouteContext): Route {
  const { inFiles, inCluster } = retention([outcome], delivery, context);
  const target = targetOf(volume);
  const claim = { kind: CLAIM, name: variable('CLAIM'), namespace: variable('NAMESPACE') };
  const commands = chained([
    readInto('CLAIM', target, 'spec.claimRef.name'),
    readInto('NAMESPACE', target, 'spec.claimRef.namespace'),
    `{ [ -z "$CLAIM" ] || ${commandOn('delete', claim, '--ignore-not-found')}; }`,
    commandOn('delete', target),
  ]);
  return {
    title: 'Replace a volume and keep its disk',
    steps: [
      ...inFiles,
      ...delivery.suspend,
      ...inCluster,
      { text: 'Stop the pods that use its claim, and whatever else would create that claim again.' },
      {
        text: 'Delete the claim, if there is one, and then the volume. The disk stays as it is.',
        commands: script(commands),
      },
      ...delivery.finish(
        'The claim has to be created again, and nothing is copied if the volume now names another disk.',
      ),
    ],
  };
}

/** For a class, or another object that holds no data. */
export const replaceObject = (object: KubeObject, delivery: Delivery): Route => ({
  title: `Replace a ${KIND_INFO.get(object.kind)?.noun}`,
  steps: [
    ...delivery.suspend,
    {
      text: 'Delete it. No data is lost: volumes that exist keep the settings that they were provisioned with.',
      commands: [commandOn('delete', targetOf(object))],
    },
    ...delivery.finish(),
  ],
});

export const addBeside = (object: KubeObject): Route => ({
  title: `Add another ${KIND_INFO.get(object.kind)?.noun}`,
  steps: [{ text: `Restore ${targetOf(object).name} in the manifest, and add the new values under another name.` }],
});

export function allowExpansion(
  claim: KubeObject,
  className: string,
  delivery: Delivery,
  { current }: RouteContext,
): Route {
  const name = word(className, 'CLASS');
  const written = current.lookupFrom(claim).findUnique('StorageClass', className);
  const lead = `If its driver can expand volumes, set allowVolumeExpansion: true on class ${name}`;
  const patch = commandOn('patch', { kind: 'StorageClass', name }, ...mergePatch({ allowVolumeExpansion: true }));
  const step =
    written && !isLive(written)
      ? { text: `${lead} in ${fileOf(written)}. ${delivery.deployFirst}` }
      : { text: `${lead}.`, commands: [patch] };
  return { title: 'Allow the class to expand volumes', steps: [step, delivery.deploy] };
}

// The app-template chart of bjw-s. How it names things changes with its major version.
import intersects from 'semver/ranges/intersects';
import validRange from 'semver/ranges/valid';
import type { Field } from '../../model/field';
import { noteIgnoredKeys, type RowContext } from './apply-row';
import { amended, isKnown, textOf, type Draft, type DraftMap } from './compose';
import { claimVolume, classAsChartsRead, KEPT_BY_HELM, type ClaimParts } from './output';
import { isTruthy } from './paths';

const NEWEST_MAJOR = 4;
const PATHS = { size: 'size', storageClass: 'storageClass', accessMode: 'accessMode', existingClaim: 'existingClaim' };
const WORKLOAD_KINDS = new Map(
  ['Deployment', 'StatefulSet', 'DaemonSet', 'CronJob', 'Job'].map((kind) => [kind.toLowerCase(), kind]),
);

interface Naming {
  readonly major: number;
  readonly fullname: string;
  readonly alwaysAppends: boolean;
}

function majorOf(values: Field, version: string | undefined): number {
  // A range such as `>=3.7.3 <4.0.0` means the newest version in it.
  const range = validRange(version?.replaceAll(',', ' '), { loose: true });
  const fits = (major: number): boolean => range !== null && intersects(range, `${major}.x`);
  const newest = [NEWEST_MAJOR, 3, 2, 1].find(fits);
  if (range !== null && range !== '*') return newest ?? (fits(0) ? 1 : NEWEST_MAJOR);
  return ['controller', 'volumeClaimTemplates', 'image'].some((key) => values.get(key).present) ? 1 : NEWEST_MAJOR;
}

const appended = (name: string, suffix: string | undefined): string =>
  suffix === undefined || name.endsWith(`-${suffix}`) ? name : `${name}-${suffix}`;

/** From version 4 on, claims and controllers are named alike. `count` is how many of them there are. */
function currentName(item: Field, count: number, { fullname, alwaysAppends }: Naming): Field | string {
  if (textOf(item.get('forceRename'))) return item.get('forceRename');
  const prefix = textOf(item.get('prefix'));
  const base = prefix && prefix !== fullname ? `${prefix}-${fullname}` : fullname;
  const identifier = (count > 1 || alwaysAppends) && item.name !== base ? item.name : undefined;
  const name = appended(appended(base, identifier), textOf(item.get('suffix')));
  return isKnown(name) ? name.toLowerCase() : name;
}

function claimName(item: Field, count: number, naming: Naming): Field | string {
  const { major, fullname } = naming;
  if (major >= 4) return currentName(item, count, naming);
  const override = textOf(item.get('nameOverride'));
  const isBare = override === '-' || (!override && major === 3 && item.name === fullname);
  return isBare ? fullname : `${fullname}-${override ?? item.name}`;
}

function controllerName(controller: Field, count: number, naming: Naming): Field | string {
  const { major, fullname } = naming;
  if (major >= 4) return currentName(controller, count, naming);
  const suffix = textOf(controller.get('nameOverride'));
  const isOnly = major === 3 ? count === 1 : controller.name === 'main' || major === 1;
  const added = suffix ?? (isOnly ? undefined : controller.name);
  return added === undefined || (major === 3 && added === fullname) ? fullname : `${fullname}-${added}`;
}

const ifSet = (field: Field): Field | undefined => (field.empty ? undefined : field);

function claimParts(item: Field, name: Field | string | undefined): ClaimParts {
  const size = item.get('size');
  const mode = item.get('accessMode');
  return {
    name,
    annotations: isTruthy(item.get('retain'))
      ? amended(item.get('annotations'), KEPT_BY_HELM)
      : ifSet(item.get('annotations')),
    labels: ifSet(item.get('labels')),
    size: size.node && size,
    accessModes: mode.node && [mode],
    storageClass: classAsChartsRead(item.get('storageClass')),
    more: Object.fromEntries(['volumeName', 'dataSource', 'dataSourceRef'].map((key) => [key, ifSet(item.get(key))])),
  };
}

function isEnabled(item: Field, major: number): boolean {
  const enabled = item.get('enabled');
  // Version 2 comes with a disabled item called config.
  const isOnByDefault = major > 2 || (major === 2 && item.name !== 'config');
  return item.node?.type === 'map' && (enabled.node ? isTruthy(enabled) : isOnByDefault);
}

function isMountedIn(item: Field, controller: Field): boolean {
  const advanced = item.get('advancedMounts');
  return advanced.empty || !item.get('globalMounts').empty || !advanced.get(controller.name).empty;
}

/** What decides whether two of a controller's pods can need one volume on two nodes. */
function scheduling(controller: Field, values: Field): { spec: DraftMap; pod: DraftMap } {
  const option = (key: string): Draft =>
    [controller.get('pod'), values.get('defaultPodOptions'), values].map((at) => ifSet(at.get(key))).find(Boolean);
  const rolling = controller.get('rollingUpdate');
  const rollingUpdate = rolling.empty
    ? undefined
    : { maxUnavailable: rolling.get('unavailable'), maxSurge: rolling.get('surge') };
  const isDeployment = (controller.get('type').string ?? 'deployment') === 'deployment';
  const strategy = isDeployment ? { type: ifSet(controller.get('strategy')) ?? 'Recreate', rollingUpdate } : undefined;
  return {
    spec: { replicas: ifSet(controller.get('replicas')), strategy },
    pod: { nodeSelector: option('nodeSelector'), affinity: option('affinity') },
  };
}

export function readAppTemplate(context: RowContext, version: string | undefined): void {
  const { root: values, output, variables } = context;
  const major = majorOf(values, version);
  const override = (key: string): string | undefined =>
    textOf(values.get('global').get(key)) ?? textOf(values.get(key));
  const release = variables.release ?? '';
  const name = textOf(values.at('global.nameOverride')) ?? release;
  const fullname = override('fullnameOverride') ?? (release.includes(name) ? release : `${release}-${name}`);
  const naming = { major, fullname, alwaysAppends: isTruthy(values.at('global.alwaysAppendIdentifierToResourceName')) };

  const items = values.get('persistence').entries.filter((item) => isEnabled(item, major));
  const claims = items.filter((item) => /^(?:|pvc|persistentVolumeClaim)$/.test(item.get('type').text ?? '?'));
  const made = new Set(claims.filter((item) => item.get('existingClaim').empty));
  const mounts = claims.map((item) => {
    noteIgnoredKeys(PATHS, { ...context, site: item });
    if (!made.has(item)) return { item, claim: item.get('existingClaim') };
    const claim = claimName(item, made.size, naming);
    output.claim(claimParts(item, claim), item, { partial: item.get('existingClaim').node !== undefined });
    return { item, claim };
  });

  const controllers =
    major === 1
      ? [values.get('controller')]
      : values.get('controllers').entries.filter((controller) => isEnabled(controller, NEWEST_MAJOR));
  if (controllers.length === 0) for (const { claim } of mounts) output.use(claim);
  for (const controller of controllers) {
    const kind = WORKLOAD_KINDS.get(controller.get('type').string ?? '') ?? 'Deployment';
    const workload = output.workload(kind, controllerName(controller, controllers.length, naming), controller);
    Object.assign(workload, scheduling(controller, values));
    for (const { item, claim } of mounts)
      if (isMountedIn(item, controller)) workload.volumes.push(claimVolume(item.name, claim));
    for (const item of items.filter((other) => other.get('type').string === 'custom'))
      if (isMountedIn(item, controller)) workload.volumes.push(amended(item.get('volumeSpec'), { name: item.name }));
    const templates =
      major === 1 ? values.get('volumeClaimTemplates') : controller.at('statefulset.volumeClaimTemplates');
    for (const site of kind === 'StatefulSet' ? templates.items : []) {
      noteIgnoredKeys(PATHS, { ...context, site });
      output.claimTemplate(workload, claimParts(site, ifSet(site.get('name'))), site);
    }
  }
}

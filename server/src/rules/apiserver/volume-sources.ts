// What each volume source demands beyond its required fields.
import type { Field } from '../../model/field';
import { invalidName, tooLong } from './codes';
import { byteLength, type Validator } from './validator';
import { dnsLabel, dnsSubdomain, driverName } from './names';

type SourceCheck = (source: Field, demand: Validator) => void;

function requireNameAndNamespace(secret: Field, demand: Validator): void {
  if (!secret.present) return;
  demand.required(secret.get('name'));
  demand.required(secret.get('namespace'));
}

const csi: SourceCheck = (source, demand) => {
  demand.optionalName(source.get('driver'), driverName);
  // The server does not look at nodeStageSecretRef.
  for (const key of [
    'controllerPublishSecretRef',
    'controllerExpandSecretRef',
    'nodePublishSecretRef',
    'nodeExpandSecretRef',
  ]) {
    const secret = source.get(key);
    if (!demand.keeps(secret)) continue;
    requireNameAndNamespace(secret, demand);
    demand.optionalName(secret.get('name'), demand.release > 25 ? dnsSubdomain : dnsLabel);
    demand.optionalName(secret.get('namespace'), dnsLabel);
  }
};

const pathOnNode: SourceCheck = (source, demand) => {
  if (source.get('path').string?.split('/').includes('..'))
    demand.invalid(source.get('path'), 'must not have ".." as one of its parts');
};

const partitioned: SourceCheck = (source, demand) => demand.between(source.get('partition'), 0, 255);

const nfs: SourceCheck = (source, demand) => {
  const path = source.get('path');
  if (path.string && !path.string.startsWith('/')) demand.invalid(path, 'must be absolute: start it with "/"');
};

const flocker: SourceCheck = (source, demand) => {
  demand.exactlyOne(source, ['datasetName', 'datasetUUID'], (field) => field.empty);
  if (source.get('datasetName').string?.includes('/'))
    demand.invalid(source.get('datasetName'), 'must not contain "/"');
};

const quobyte: SourceCheck = (source, demand) => {
  const registry = source.get('registry');
  const isHostAndPort = (address: string): boolean => /^(?:\[[^[\]]*\]|[^:[\]]*):[^:[\]]*$/.test(address);
  if (registry.string && !registry.string.split(',').every(isHostAndPort))
    demand.invalid(registry, 'must be host:port, or several of those joined by commas');
  demand.atMostBytes(source.get('tenant'), 64);
};

const fibreChannel: SourceCheck = (source, demand) => {
  demand.exactlyOne(source, ['targetWWNs', 'wwids'], (field) => field.empty);
  if (source.get('targetWWNs').items.length === 0) return;
  demand.required(source.get('lun'), ' with targetWWNs');
  demand.between(source.get('lun'), 0, 255);
};

const flexVolume: SourceCheck = (source, demand) => {
  for (const option of source.get('options').entries) {
    if (!/(?:^|\.)(?:kubernetes|k8s)\.io$/i.test(option.name.split('/', 1)[0] ?? '')) continue;
    demand.report(invalidName, {
      at: option,
      on: 'key',
      message: 'Option keys under kubernetes.io and k8s.io are reserved. Use a domain of your own.',
    });
  }
};

const azureFile: SourceCheck = (source, demand) => {
  if (source.get('secretNamespace').present) demand.required(source.get('secretNamespace'));
};

const azureDisk: SourceCheck = (source, demand) => {
  const [uri, kind] = [source.get('diskURI'), source.get('kind').text];
  if (!uri.string || kind === undefined) return;
  const [start, what] =
    kind === 'Managed' ? ['/subscriptions/', 'a managed disk'] : ['https://', 'a disk whose kind is not Managed'];
  if (!uri.string.startsWith(start)) demand.invalid(uri, `must start with ${start} for ${what}`);
};

const storageOs: SourceCheck = (source, demand) => {
  demand.optionalName(source.get('volumeName'), dnsLabel);
  demand.optionalName(source.get('volumeNamespace'), dnsLabel);
  requireNameAndNamespace(source.get('secretRef'), demand);
};

function isIscsiName(name: string): boolean {
  if (!name.startsWith('iqn')) return /^(?:eui[^\n][A-Za-z0-9]{16}|naa[^\n][A-Za-z0-9]{32})$/u.test(name);
  // The server's pattern is not anchored at the start, so only what follows the last forbidden character counts.
  const tail = name.split(/[,;*&$|\t\n\f\r ]/).at(-1) ?? '';
  return /iqn\.\d{4}-\d\d\.[A-Za-z0-9.-]{1,1000}:./su.test(tail);
}

const iscsi: SourceCheck = (source, demand) => {
  const [initiator, secret, portal] = [
    source.get('initiatorName'),
    source.get('secretRef'),
    source.get('targetPortal'),
  ];
  for (const name of [source.get('iqn'), initiator]) {
    if (name.string === undefined || isIscsiName(name.string)) continue;
    demand.invalid(name, 'must look like iqn.2020-01.com.example:name, or be eui. with 16 characters or naa. with 32');
  }
  demand.between(source.get('lun'), 0, 255);
  if (source.get('chapAuthDiscovery').boolean || source.get('chapAuthSession').boolean)
    demand.required(secret, ' for CHAP', { name: 'chap-secret' });
  if (secret.present) demand.required(secret.get('name'));
  const volumeName = source.parent?.name === 'spec' ? (demand.object.name ?? '') : '';
  if (initiator.present && byteLength(`${volumeName}:${portal.string ?? ''}`) > 64) {
    demand.invalid(
      portal,
      "and the volume's name, joined by a colon, may have at most 64 bytes when initiatorName is set",
      tooLong,
    );
  }
};

const nothingMore: SourceCheck = () => undefined;

/** In the order in which the server counts them, which decides the one that it blames as a second source. */
export const VOLUME_SOURCES: ReadonlyMap<string, SourceCheck> = new Map(
  Object.entries({
    hostPath: pathOnNode,
    gcePersistentDisk: partitioned,
    awsElasticBlockStore: partitioned,
    glusterfs: (source, demand) => demand.name(source.get('endpointsNamespace'), dnsLabel),
    flocker,
    nfs,
    rbd: nothingMore,
    quobyte,
    cephfs: nothingMore,
    iscsi,
    cinder: (source, demand) => requireNameAndNamespace(source.get('secretRef'), demand),
    fc: fibreChannel,
    flexVolume,
    azureFile,
    vsphereVolume: nothingMore,
    photonPersistentDisk: nothingMore,
    portworxVolume: nothingMore,
    azureDisk,
    scaleIO: nothingMore,
    local: pathOnNode,
    storageos: storageOs,
    csi,
  } satisfies Record<string, SourceCheck>),
);

// What each volume source requires beyond its required fields.
import type { Field } from '../../model/field';
import { invalidName, tooLong } from './codes';
import { byteLength, type Validator } from './validator';
import { dnsLabel, dnsSubdomain, driverName } from './names';

type SourceCheck = (source: Field, validator: Validator) => void;

function requireNameAndNamespace(secret: Field, validator: Validator): void {
  if (!secret.present) return;
  validator.required(secret.get('name'));
  validator.required(secret.get('namespace'));
}

const csi: SourceCheck = (source, validator) => {
  validator.optionalName(source.get('driver'), driverName);
  // The server does not look at nodeStageSecretRef.
  for (const key of [
    'controllerPublishSecretRef',
    'controllerExpandSecretRef',
    'nodePublishSecretRef',
    'nodeExpandSecretRef',
  ]) {
    const secret = source.get(key);
    if (!validator.releaseKeeps(secret)) continue;
    requireNameAndNamespace(secret, validator);
    validator.optionalName(secret.get('name'), validator.release > 25 ? dnsSubdomain : dnsLabel);
    validator.optionalName(secret.get('namespace'), dnsLabel);
  }
};

const pathOnNode: SourceCheck = (source, validator) => validator.noBacksteps(source.get('path'));

const partitioned: SourceCheck = (source, validator) => validator.between(source.get('partition'), 0, 255);

const nfs: SourceCheck = (source, validator) => {
  const path = source.get('path');
  if (path.string && !path.string.startsWith('/')) validator.invalid(path, 'must be absolute: start it with "/"');
};

const flocker: SourceCheck = (source, validator) => {
  validator.exactlyOne(source, ['datasetName', 'datasetUUID'], (field) => field.empty);
  if (source.get('datasetName').string?.includes('/'))
    validator.invalid(source.get('datasetName'), 'must not contain "/"');
};

const quobyte: SourceCheck = (source, validator) => {
  const registry = source.get('registry');
  const isHostAndPort = (address: string): boolean => /^(?:\[[^[\]]*\]|[^:[\]]*):[^:[\]]*$/.test(address);
  if (registry.string && !registry.string.split(',').every(isHostAndPort))
    validator.invalid(registry, 'must be host:port, or several of those joined by commas');
  validator.atMostBytes(source.get('tenant'), 64);
};

const fibreChannel: SourceCheck = (source, validator) => {
  validator.exactlyOne(source, ['targetWWNs', 'wwids'], (field) => field.empty);
  if (source.get('targetWWNs').items.length === 0) return;
  validator.required(source.get('lun'), ' with targetWWNs');
  validator.between(source.get('lun'), 0, 255);
};

const flexVolume: SourceCheck = (source, validator) => {
  for (const option of source.get('options').entries) {
    if (!/(?:^|\.)(?:kubernetes|k8s)\.io$/i.test(option.name.split('/', 1)[0] ?? '')) continue;
    validator.report(invalidName, {
      at: option,
      on: 'key',
      message: 'Option keys under kubernetes.io and k8s.io are reserved. Use a domain of your own.',
    });
  }
};

const azureFile: SourceCheck = (source, validator) => {
  if (source.get('secretNamespace').present) validator.required(source.get('secretNamespace'));
};

const azureDisk: SourceCheck = (source, validator) => {
  const uri = source.get('diskURI');
  const kind = source.get('kind').text;
  if (!uri.string || kind === undefined) return;
  const [start, what] =
    kind === 'Managed' ? ['/subscriptions/', 'a managed disk'] : ['https://', 'a disk whose kind is not Managed'];
  if (!uri.string.startsWith(start)) validator.invalid(uri, `must start with ${start} for ${what}`);
};

const storageOs: SourceCheck = (source, validator) => {
  validator.optionalName(source.get('volumeName'), dnsLabel);
  validator.optionalName(source.get('volumeNamespace'), dnsLabel);
  requireNameAndNamespace(source.get('secretRef'), validator);
};

function isIscsiName(name: string): boolean {
  if (!name.startsWith('iqn')) return /^(?:eui[^\n][A-Za-z0-9]{16}|naa[^\n][A-Za-z0-9]{32})$/u.test(name);
  // The server's pattern is not anchored at the start, so only what follows the last forbidden character counts.
  const tail = name.split(/[,;*&$|\t\n\f\r ]/).at(-1) ?? '';
  return /iqn\.\d{4}-\d\d\.[A-Za-z0-9.-]{1,1000}:./su.test(tail);
}

const iscsi: SourceCheck = (source, validator) => {
  const initiator = source.get('initiatorName');
  const secret = source.get('secretRef');
  const portal = source.get('targetPortal');
  for (const name of [source.get('iqn'), initiator]) {
    if (name.string === undefined || isIscsiName(name.string)) continue;
    validator.invalid(
      name,
      'must look like iqn.2020-01.com.example:name, or be eui. with 16 characters or naa. with 32',
    );
  }
  validator.between(source.get('lun'), 0, 255);
  if (source.get('chapAuthDiscovery').boolean || source.get('chapAuthSession').boolean)
    validator.required(secret, ' for CHAP', { name: 'chap-secret' });
  if (secret.present) validator.required(secret.get('name'));
  const volumeName = source.parent?.name === 'spec' ? (validator.object.name ?? '') : '';
  if (initiator.present && byteLength(`${volumeName}:${portal.string ?? ''}`) > 64) {
    validator.invalid(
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
    glusterfs: (source, validator) => validator.name(source.get('endpointsNamespace'), dnsLabel),
    flocker,
    nfs,
    rbd: nothingMore,
    quobyte,
    cephfs: nothingMore,
    iscsi,
    cinder: (source, validator) => requireNameAndNamespace(source.get('secretRef'), validator),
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

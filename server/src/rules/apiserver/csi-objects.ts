// CSIDriver, CSINode and CSIStorageCapacity.
import { conflictingFields } from './codes';
import { apiServerCheck } from './validator';
import { dnsSubdomain, driverName, qualifiedName } from './names';
import { checkLabelSelector } from './selectors';

function maxNodeIdBytes(release: number): number {
  if (release >= 23) return 256;
  return release === 22 ? 192 : 128;
}

export const csiDriver = apiServerCheck(['CSIDriver'], (root, validator) => {
  const spec = root.get('spec');
  const tokens = spec.get('tokenRequests');
  const period = spec.get('nodeAllocatableUpdatePeriodSeconds');
  const inSecrets = spec.get('serviceAccountTokenInSecrets');
  if (validator.release <= 20) validator.atMostBytes(root.at('metadata.name'), 63);
  if (validator.releaseKeeps(tokens)) {
    validator.unique(
      tokens.items.map((token) => token.get('audience')),
      'audience',
    );
    for (const token of tokens.items) validator.between(token.get('expirationSeconds'), 600, 2 ** 32);
  }
  if (validator.releaseKeeps(period)) validator.between(period, 10);
  if (inSecrets.boolean && tokens.empty)
    validator.remove(
      conflictingFields,
      inSecrets,
      'serviceAccountTokenInSecrets needs at least one entry in tokenRequests.',
    );
});

export const csiNode = apiServerCheck(['CSINode'], (root, validator) => {
  const drivers = root.at('spec.drivers').items;
  for (const driver of drivers) {
    validator.optionalName(driver.get('name'), driverName);
    validator.atMostBytes(driver.get('nodeID'), maxNodeIdBytes(validator.release));
    validator.between(driver.at('allocatable.count'), 0);
    const keys = driver.get('topologyKeys').items;
    for (const key of keys) validator.name(key, qualifiedName, 'a topology key');
    validator.unique(keys, 'topology key');
  }
  validator.unique(
    drivers.map((driver) => driver.get('name')),
    'driver',
  );
});

export const storageCapacity = apiServerCheck(['CSIStorageCapacity'], (root, validator) => {
  validator.optionalName(root.get('storageClassName'), dnsSubdomain);
  validator.notNegative(root.get('capacity'));
  checkLabelSelector(root.get('nodeTopology'), validator);
});

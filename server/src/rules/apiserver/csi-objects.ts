// CSIDriver, CSINode and CSIStorageCapacity.
import { conflictingFields } from './codes';
import { apiServerCheck } from './validator';
import { dnsSubdomain, driverName, qualifiedName } from './names';
import { checkLabelSelector } from './selectors';

export const csiDriver = apiServerCheck(['CSIDriver'], (root, demand) => {
  const spec = root.get('spec');
  const [tokens, period, inSecrets] = [
    spec.get('tokenRequests'),
    spec.get('nodeAllocatableUpdatePeriodSeconds'),
    spec.get('serviceAccountTokenInSecrets'),
  ];
  if (demand.release <= 20) demand.atMostBytes(root.at('metadata.name'), 63);
  if (demand.keeps(tokens)) {
    demand.unique(
      tokens.items.map((token) => token.get('audience')),
      'audience',
    );
    for (const token of tokens.items) demand.between(token.get('expirationSeconds'), 600, 2 ** 32);
  }
  if (demand.keeps(period)) demand.between(period, 10);
  if (inSecrets.boolean && tokens.empty)
    demand.remove(
      conflictingFields,
      inSecrets,
      'serviceAccountTokenInSecrets needs at least one entry in tokenRequests.',
    );
});

export const csiNode = apiServerCheck(['CSINode'], (root, demand) => {
  const drivers = root.at('spec.drivers').items;
  for (const driver of drivers) {
    demand.optionalName(driver.get('name'), driverName);
    demand.atMostBytes(driver.get('nodeID'), demand.release >= 23 ? 256 : demand.release === 22 ? 192 : 128);
    demand.between(driver.at('allocatable.count'), 0);
    const keys = driver.get('topologyKeys').items;
    for (const key of keys) demand.name(key, qualifiedName, 'a topology key');
    demand.unique(keys, 'topology key');
  }
  demand.unique(
    drivers.map((driver) => driver.get('name')),
    'driver',
  );
});

export const storageCapacity = apiServerCheck(['CSIStorageCapacity'], (root, demand) => {
  demand.optionalName(root.get('storageClassName'), dnsSubdomain);
  demand.notNegative(root.get('capacity'));
  checkLabelSelector(root.get('nodeTopology'), demand);
});

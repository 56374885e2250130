// StorageClass and VolumeAttributesClass.
import type { Field } from '../../manifest/field';
import { invalidName, tooLong } from './codes';
import { demanding, type Demands } from './demands';
import { qualifiedNameInAnyCase } from './names';
import { checkTopologies } from './selectors';

function checkParameters(parameters: Field, demand: Demands): void {
  const count = parameters.entries.length;
  if (count > 512) demand.invalid(parameters, `has ${count} keys, and the limit is 512`, tooLong);
  if (parameters.get('').node) demand.report(invalidName, { at: parameters.get(''), on: 'key', message: "A parameter's key must not be empty." });
  demand.atMostBytesInAll(parameters, 256 * 1024);
}

export const storageClass = demanding(['StorageClass'], (root, demand) => {
  demand.optionalName(root.get('provisioner'), qualifiedNameInAnyCase);
  checkParameters(root.get('parameters'), demand);
  checkTopologies(root.get('allowedTopologies'), demand);
});

export const attributesClass = demanding(['VolumeAttributesClass'], (root, demand) => {
  demand.optionalName(root.get('driverName'), qualifiedNameInAnyCase);
  checkParameters(root.get('parameters'), demand);
});

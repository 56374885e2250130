// StorageClass and VolumeAttributesClass.
import type { Field } from '../../model/field';
import { invalidName, tooLong } from './codes';
import { apiServerCheck, type Validator } from './validator';
import { qualifiedNameInAnyCase } from './names';
import { checkTopologies } from './selectors';

function checkParameters(parameters: Field, demand: Validator): void {
  const count = parameters.entries.length;
  if (count > 512) demand.invalid(parameters, `has ${count} keys, and the limit is 512`, tooLong);
  if (parameters.get('').node)
    demand.report(invalidName, { at: parameters.get(''), on: 'key', message: "A parameter's key must not be empty." });
  demand.atMostBytesInAll(parameters, 256 * 1024);
}

export const storageClass = apiServerCheck(['StorageClass'], (root, demand) => {
  demand.optionalName(root.get('provisioner'), qualifiedNameInAnyCase);
  checkParameters(root.get('parameters'), demand);
  checkTopologies(root.get('allowedTopologies'), demand);
});

export const attributesClass = apiServerCheck(['VolumeAttributesClass'], (root, demand) => {
  demand.optionalName(root.get('driverName'), qualifiedNameInAnyCase);
  checkParameters(root.get('parameters'), demand);
});

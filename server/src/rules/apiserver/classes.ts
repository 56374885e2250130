// StorageClass and VolumeAttributesClass.
import type { Field } from '../../model/field';
import { invalidName, tooLong } from './codes';
import { apiServerCheck, type Validator } from './validator';
import { qualifiedNameInAnyCase } from './names';
import { checkTopologies } from './selectors';

function checkParameters(parameters: Field, validator: Validator): void {
  const count = parameters.entries.length;
  if (count > 512) validator.invalid(parameters, `has ${count} keys, and the limit is 512`, tooLong);
  if (parameters.get('').node)
    validator.report(invalidName, {
      at: parameters.get(''),
      on: 'key',
      message: "A parameter's key must not be empty.",
    });
  validator.atMostBytesInAll(parameters, 256 * 1024);
}

export const storageClass = apiServerCheck(['StorageClass'], (root, validator) => {
  validator.optionalName(root.get('provisioner'), qualifiedNameInAnyCase);
  checkParameters(root.get('parameters'), validator);
  checkTopologies(root.get('allowedTopologies'), validator);
});

export const attributesClass = apiServerCheck(['VolumeAttributesClass'], (root, validator) => {
  validator.optionalName(root.get('driverName'), qualifiedNameInAnyCase);
  checkParameters(root.get('parameters'), validator);
});

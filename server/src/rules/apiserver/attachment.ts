import { apiServerCheck } from './validator';
import { dnsSubdomain, driverName } from './names';
import { checkInlineSpec } from './volume';

export const attachment = apiServerCheck(['VolumeAttachment'], (root, validator) => {
  const spec = root.get('spec');
  const status = root.get('status');
  const source = spec.get('source');
  const volumeName = source.get('persistentVolumeName');
  const inlineSpec = source.get('inlineVolumeSpec');

  validator.optionalName(spec.get('nodeName'), dnsSubdomain);
  validator.exactlyOne(source, ['persistentVolumeName', 'inlineVolumeSpec']);
  if (volumeName.present) validator.required(volumeName);
  if (inlineSpec.present) checkInlineSpec(inlineSpec, validator);
  // v1beta1 never checked these two.
  if (validator.object.apiVersion !== 'storage.k8s.io/v1beta1') {
    validator.optionalName(spec.get('attacher'), driverName);
    validator.optionalName(volumeName, dnsSubdomain);
  }

  validator.atMostBytesInAll(status.get('attachmentMetadata'), 256 * 1024);
  for (const error of [status.get('attachError'), status.get('detachError')]) {
    validator.atMostBytes(error.get('message'), 1024);
    if (validator.releaseKeeps(error.get('errorCode'))) validator.between(error.get('errorCode'), 0);
  }
});

import { apiServerCheck } from './validator';
import { dnsSubdomain, driverName } from './names';
import { checkInlineSpec } from './volume';

export const attachment = apiServerCheck(['VolumeAttachment'], (root, demand) => {
  const [spec, status] = [root.get('spec'), root.get('status')];
  const source = spec.get('source');
  const [volumeName, inlineSpec] = [source.get('persistentVolumeName'), source.get('inlineVolumeSpec')];

  demand.optionalName(spec.get('nodeName'), dnsSubdomain);
  demand.exactlyOne(source, ['persistentVolumeName', 'inlineVolumeSpec']);
  if (volumeName.present) demand.required(volumeName);
  if (inlineSpec.present) checkInlineSpec(inlineSpec, demand);
  // v1beta1 never checked these two.
  if (demand.object.apiVersion !== 'storage.k8s.io/v1beta1') {
    demand.optionalName(spec.get('attacher'), driverName);
    demand.optionalName(volumeName, dnsSubdomain);
  }

  demand.atMostBytesInAll(status.get('attachmentMetadata'), 256 * 1024);
  for (const error of [status.get('attachError'), status.get('detachError')]) {
    demand.atMostBytes(error.get('message'), 1024);
    if (demand.keeps(error.get('errorCode'))) demand.between(error.get('errorCode'), 0);
  }
});

// Which of our findings stands for each warning of the API server.
import { isSameField } from './blame';

// The server's arithmetic overflows for the largest whole sizes, and it then calls them fractional.
const WRONG = /fractional byte value \\?"(?:\d+(?:Ei|Pi|E|P|e\d+)?)\\?"/;

const CODES = [
  [/fractional byte value/, ['fractional-size', 'tiny-size']],
  [/volume\.beta\.kubernetes\.io\/(?:storage-class|mount-options)/, ['deprecated-annotation']],
  [/Recycle/, ['deprecated-reclaim-policy']],
  [/non-functional in/, ['deprecated-volume-source']],
  [/ownerReferences/, ['repeated-owner']],
  [/finalizer/, ['unqualified-finalizer']],
  [/kubernetes\.io\/(?:arch|os|instance-type|region|zone|master)/, ['deprecated-node-label']],
  [/k8s\.io\/v1(?:alpha|beta)\d \w+ is deprecated/, ['deprecated-api-version', 'api-version-off-by-default']],
];

/** The warnings for which no finding has the right code and, where the server names a field, the right field. */
export function unmatchedWarnings(warnings, findings) {
  return warnings.filter((warning) => {
    const codes = CODES.find(([pattern]) => pattern.test(warning))?.[1] ?? [];
    const field = /^(?:299 - ")?((?:spec|metadata|allowedTopologies|nodeTopology)\S*):/
      .exec(warning)?.[1]
      // The server leaves a step out of a claim template's path.
      ?.replace(/(volumeClaimTemplates\[\d+\])\.resources/, '$1.spec.resources');
    const isOurs = ({ code, path }) => codes.includes(code) && (!field || isSameField(path, field));
    return !WRONG.test(warning) && !findings.some(isOurs);
  });
}

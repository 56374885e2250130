// Tells without Helm that a chart cannot give storage. It errs towards rendering.
import { cached, type RenderRequest } from '../../service';
import { familyOf, type Chart } from './chart';
import { isMap } from './values';

/** As in `storageClassName: fast`, `persistence:` and `kind: VolumeSnapshot`, but not `ephemeral-storage: 1Gi`. */
const STORAGE_WORD = /(?<!ephemeral-)storage|persisten|pvc|accessMode|volumeClaim|volumeSnapshot|CSIDriver/i;
/** As in `kind: Namespace` or `"kind":"Application"`. The group is the kind. */
const KIND = /kind"?: *["']?(\w+)/g;
/** Their removal takes storage with it. */
const HOLDING_KINDS = ['Namespace', 'Application', 'ApplicationSet', 'HelmRelease', 'HelmChart', 'Kustomization'];
/** Nothing in these is printed, except the values, which are read as data and so without their comments. */
const NOT_PRINTED = /\.md$|^crds\/|^(?:Chart\.(?:yaml|lock)|values\.yaml|values\.schema\.json|templates\/NOTES\.txt)$/;

const outlineOf = (text: string): { hasStorageWord: boolean; kinds: string[] } => ({
  hasStorageWord: STORAGE_WORD.test(text),
  kinds: Array.from(text.matchAll(KIND), ([, kind = '']) => kind),
});

const outlineOfFiles = cached((top: Chart) => {
  const files = [...familyOf(top)].flatMap(({ chart }) => [...chart.files]);
  return outlineOf(files.flatMap(([path, content]) => (NOT_PRINTED.test(path) ? [] : content.toString())).join('\n'));
});

/** The values of a dependency that is not at hand are left out, since Helm can print nothing for it. */
export function mayGiveStorage(chart: Chart, effective: unknown, { operatorKinds }: RenderRequest): boolean {
  const isAbsent = (key: string): boolean => chart.dependencies.some((one) => one.key === key && !one.chart);
  const values = Object.entries(isMap(effective) ? effective : {}).filter(([key]) => !isAbsent(key));
  const matters = (kind: string): boolean => HOLDING_KINDS.includes(kind) || operatorKinds.includes(kind);
  return [outlineOfFiles(chart), outlineOf(JSON.stringify(values))].some(
    ({ hasStorageWord, kinds }) => hasStorageWord || kinds.some(matters),
  );
}

// What keeps kustomize from reading a kustomization at all.
import { isKustomization } from '../derive/kustomize/folders';
import type { Chunk } from '../model/chunk';
import { Field } from '../model/field';
import { invalidKustomization as rule } from '../rules/builds/paths';
import type { Span } from '../syntax/nodes';
import { nearest } from '../text/spelling';
import { folderOf } from '../text/uris';
import { quoted } from '../text/wording';
import type { FileView } from '../workspace/view';
import { checkText, type Finding } from './findings';

const KEYS_BY_SHAPE = {
  'a string': 'apiVersion kind namespace namePrefix nameSuffix',
  'a map': 'metadata openapi commonLabels commonAnnotations generatorOptions helmGlobals sortOptions',
  'a list of strings':
    'resources bases components crds configurations generators transformers validators patchesStrategicMerge buildMetadata',
  'a list of maps':
    'labels patches patchesJson6902 images imageTags replacements replicas vars configMapGenerator secretGenerator helmCharts helmChartInflationGenerator',
};
type Shape = keyof typeof KEYS_BY_SHAPE;

const KEYS = Object.values(KEYS_BY_SHAPE).flatMap((keys) => keys.split(' '));
// kustomize ignores the case of its fields.
const SHAPES = new Map(
  Object.entries(KEYS_BY_SHAPE).flatMap(([shape, keys]) =>
    keys.split(' ').map((key) => [key.toLowerCase(), shape as Shape]),
  ),
);

/** The value or the item that has another shape. A null or a placeholder may be anything. */
function misfitIn(field: Field, shape: Shape): Field | undefined {
  if (!field.present || field.isPlaceholder) return undefined;
  if (shape === 'a string') return field.string === undefined ? field : undefined;
  if (shape === 'a map') return field.node?.type === 'map' ? undefined : field;
  if (field.node?.type !== 'list') return field;
  return field.items.find((item) => misfitIn(item, shape === 'a list of maps' ? 'a map' : 'a string'));
}

const findingAt = (span: Span, path: string, message: string, severity = rule.severity): Finding => ({
  rule,
  severity,
  span,
  path,
  message,
});

function faultsOf(root: Field, isBuiltByFlux: () => boolean): Finding[] {
  if (root.node?.type !== 'map')
    return [findingAt(root.keySpan, '', 'A kustomization must be a map of fields, such as resources.')];
  return root.entries.flatMap((field) => {
    const shape = SHAPES.get(field.name.toLowerCase());
    const misfit = shape && misfitIn(field, shape);
    if (misfit) {
      const message = `kustomize stops here: ${field.name} must be ${shape}.`;
      // Flux reads its own top kustomization leniently, and takes a number for a string.
      const isTolerated = shape === 'a string' && misfit.node?.type === 'scalar' && isBuiltByFlux();
      return findingAt(misfit.span, misfit.path, message, isTolerated ? 'warning' : 'error');
    }
    if (shape || field.entry?.placeholder) return [];
    const meant = nearest(field.name, KEYS);
    const message = `A kustomization has no field ${quoted(field.name)}.${meant ? ` Did you mean ${meant}?` : ''}`;
    return findingAt(field.keySpan, field.path, message, isBuiltByFlux() ? 'warning' : 'error');
  });
}

// People also give the name kustomization.yaml to a Flux Kustomization, or to any manifest.
// apiVersion: kustomize.toolkit.fluxcd.io/v1
const OTHER_API_VERSION = /^apiVersion: *["']?(?!kustomize\.config\.k8s\.io)\w/m;

// Matches `{{ .Values.name }}` and `{% if private %}`.
const TEMPLATE_MARK = /\{[{%]/;

export function kustomizationFindings({ uri, sourceFile, workspace }: FileView): { chunk: Chunk; finding: Finding }[] {
  if (!isKustomization(uri)) return [];
  // kustomize reads only the first document.
  const chunk = sourceFile.allChunks.find(({ root, broken }) => broken || Field.root(root, undefined, false).present);
  if (!chunk || (TEMPLATE_MARK.test(chunk.text) && (chunk.broken || chunk.template === 'structure'))) return [];
  if (OTHER_API_VERSION.test(chunk.text)) return [];
  if (chunk.broken) {
    const [problem] = chunk.problems;
    const isReported = sourceFile.chunks.includes(chunk) && checkText(chunk).length > 0;
    return problem && !isReported ? [{ chunk, finding: findingAt(problem, '', problem.message) }] : [];
  }
  const isBuiltByFlux = (): boolean =>
    workspace.builds.some(({ folder, owner }) => folder === folderOf(uri) && owner?.tool === 'flux');
  return faultsOf(Field.root(chunk.root, undefined, false), isBuiltByFlux).map((finding) => ({ chunk, finding }));
}

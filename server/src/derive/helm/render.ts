// One release as a step of a build: asks for its chart to be rendered, and turns Helm's answer into resources.
import { KIND_INFO } from '../../catalog/kinds';
import type { Field } from '../../model/field';
import { toJson, type MapNode, type Node } from '../../syntax/nodes';
import { parse } from '../../syntax/parse';
import { placeholderIn } from '../../syntax/templates';
import { cached } from '../../text/cached';
import { compose, fieldOf, type Draft } from '../declarations/compose';
import type { IgnoredKey } from '../declarations/declaration';
import { UNKNOWN_NAMESPACE, valuesOf } from '../declarations/releases';
import { kindsIn, type Row } from '../declarations/rows';
import { Surroundings } from '../declarations/surroundings';
import { rowsUnder } from '../declarations/user-rows';
import { hasValuesName, isValuesFile } from '../declarations/values-files';
import { isDefinition, withNode, withoutLists, type Resource } from '../kustomize/resources';
import { noteIncomplete, noteUnfollowed, recordedFiles, type Run } from '../kustomize/run';
import { withNamespace } from '../kustomize/transformers';
import { newString, nodeAt, textAt, withoutKey, withValue } from '../kustomize/trees';
import type { ProjectFiles } from '../project-files';
import { answerFor, type Installer, type WrittenRelease } from './built-release';
import type { ChartFolder, RenderAnswer, Rendered, RenderedDocument, RenderRequest } from './exchange';
import { failureProblem } from './failure';
import { fieldAt, placeDocument } from './placing';
import { placeOfKind, templateFile } from './templates';
import { Unknowns } from './unknowns';

const parsedDocument = cached(({ text }: RenderedDocument) => parse(text));

const hasUnknownValues = ({ layers }: WrittenRelease, json: string, unknowns: Unknowns): boolean =>
  layers.includes(undefined) || unknowns.occurIn(json);

function requestOf(release: WrittenRelease, unknowns: Unknowns, rows: readonly Row[]): RenderRequest | undefined {
  const chart = release.folder === undefined ? release.remote : { folder: release.folder };
  const values = valuesOf(release.layers);
  const json = JSON.stringify(values ? toJson(unknowns.hideIn(values)) : {});
  const name = unknowns.hide(release.name);
  const namespace = unknowns.hide(release.namespaceInTemplates ?? release.namespace ?? UNKNOWN_NAMESPACE);
  // A schema would refuse the tokens, and ask for the values that cannot be read.
  const skipsSchema = release.skipsSchema === true || hasUnknownValues(release, json, unknowns);
  const { apiVersions } = release;
  return chart && { chart, name, namespace, values: json, skipsSchema, apiVersions, operatorKinds: [...kindsIn(rows)] };
}

/** A parent chart's values override those of its dependencies, and the release's override all. */
function effectiveValues(release: WrittenRelease, folders: readonly ChartFolder[], files: ProjectFiles): Field {
  const defaults = folders.toReversed().map(({ uri, values: keys }) => {
    const own = valuesOf(new Surroundings(files, uri).valuesIn(`${uri}/values.yaml`));
    return (
      own &&
      compose(
        keys.reduceRight<Draft>((inner, key) => ({ [key]: inner }), fieldOf(own)),
        own,
      )
    );
  });
  return fieldOf(valuesOf([...defaults, ...release.layers]));
}

function ignoredKeysOf({ unread }: Rendered, values: Field, { chart }: WrittenRelease): IgnoredKey[] {
  const reader = chart ? `the chart ${chart}` : 'the chart';
  return unread.flatMap(({ value, meant }) => {
    const at = fieldAt(values, value);
    if (!at.entry) return [];
    if (!meant) return { at, reader };
    const isBeside = meant.slice(0, -1).join('.') === value.slice(0, -1).join('.');
    return { at, reader, meant: isBeside ? { key: String(meant.at(-1)) } : { path: meant.join('.') } };
  });
}

/** Paths such as `/templates/claim.yaml` and `/charts/db/templates/claim.yaml`. */
const TEMPLATE_PATH = /^(?:\/charts\/[^/]+)*\/templates\//;
/** An action such as `{{- with .Values.persistence }}`. */
const READS_VALUES = /\{\{[^{}]*\.Values\b/;

/** Helm's output stands for these files, so nothing is guessed from them as they are written. */
function noteRenderedFiles(
  { log }: Run,
  files: ProjectFiles,
  release: WrittenRelease,
  folders: readonly ChartFolder[],
): void {
  const isValues = (uri: string): boolean => {
    const file = files.get(uri);
    return file !== undefined && isValuesFile(file);
  };
  // A template may take its text from any other file of the chart.
  const isTemplate = (uri: string, folder: string): boolean =>
    TEMPLATE_PATH.test(uri.slice(folder.length)) || READS_VALUES.test(files.get(uri)?.text ?? '');
  for (const { uri: folder } of folders)
    for (const uri of files.list(folder, true))
      if (isTemplate(uri, folder) || hasValuesName(uri) || isValues(uri)) log.renderedFiles.add(uri);
  for (const uri of release.layers.flatMap((layer) => layer?.origin?.chunk.uri ?? []))
    if (isValues(uri)) log.renderedFiles.add(uri);
}

/** A namespace that the files do not give is left to whoever installs the chart. */
function withoutUnknownNamespace(node: MapNode): MapNode {
  const metadata = nodeAt(node, 'metadata');
  const isUnknown = metadata?.type === 'map' && textAt(metadata, 'namespace') === UNKNOWN_NAMESPACE;
  return isUnknown ? withValue(node, ['metadata'], withoutKey(metadata, 'namespace')) : node;
}

interface Rendering {
  readonly run: Run;
  readonly release: WrittenRelease;
  readonly installer: Installer;
  readonly values: Field;
  readonly unknowns: Unknowns;
}

function resourcesOf(
  answer: Rendered & RenderAnswer,
  { run, release, installer, values, unknowns }: Rendering,
): Resource[] {
  const files = recordedFiles(run);
  const partial = release.layers.includes(undefined);
  const certainValues = partial ? fieldOf(valuesOf(release.layers)) : undefined;
  const chart = release.at.span;
  return answer.documents.flatMap((document) => {
    if (!run.isExact && isDefinition(document)) return [];
    const { root, broken } = parsedDocument(document);
    if (broken) noteIncomplete(run, chart, `what ${document.source} prints`);
    if (broken || root?.type !== 'map') return [];
    const file = templateFile(files, answer.folders, document.source);
    const template = file && placeOfKind(file, textAt(root, 'kind'));
    const node = placeDocument(root, { values, certainValues, feeds: document.feeds, unknowns, template, chart });
    return withoutLists(node).map((own) => ({
      node: withoutUnknownNamespace(own),
      chunk: installer.chunk,
      partial,
      release: installer.key,
    }));
  });
}

function reasonOf(
  request: RenderRequest | undefined,
  answer: RenderAnswer | undefined,
  unknowns: Unknowns,
): string | undefined {
  if (!request) return 'the files do not say where its chart is';
  if (!answer) return 'Helm has not been run';
  if (answer.state === 'failed') return `Helm cannot render it (${unknowns.restoreText(answer.message)})`;
  return answer.state === 'unavailable' ? answer.reason : undefined;
}

/** What `helm template` prints. Undefined where the release is not rendered, which the run's log then tells. */
export function renderRelease(run: Run, release: WrittenRelease, installer: Installer): Resource[] | undefined {
  const { log } = run;
  const files = recordedFiles(run);
  const { chunk, key } = installer;
  const unknowns = new Unknowns(chunk.template !== undefined || /^kind: *["']?ApplicationSet/m.test(chunk.text));
  const request = requestOf(release, unknowns, rowsUnder(files.configurationOf(chunk.uri)));
  const answer = answerFor(files, key);
  const rendered = request && answer?.state === 'rendered' ? answer : undefined;
  const values = effectiveValues(release, answer?.folders ?? [], files);
  const at = release.at.span;
  const { chart, version, name, namespace } = release;
  log.releases.push({
    ...installer,
    ...{ chart, version, name, namespace, at, request, answer, written: release },
    state: (request && answer?.state) ?? 'unavailable',
    reason: reasonOf(request, answer, unknowns),
    missing: rendered?.missing ?? [],
    ignoredKeys: rendered ? ignoredKeysOf(rendered, values, release) : [],
  });
  // Like a component, a chart can be installed many times in one cluster.
  if (release.folder !== undefined) log.sources.set(release.folder, !installer.isUninstalled);
  if (request && answer?.state === 'failed') {
    const hasUnknowns = hasUnknownValues(release, request.values, unknowns) || unknowns.occurIn(request.name);
    const hasAllValues = !installer.isUninstalled && !hasUnknowns;
    const context = { files, folders: answer.folders, values, chart: at, hasAllValues };
    log.problems.push(failureProblem(unknowns.restoreText(answer.message), context));
  }
  const what = `the chart ${JSON.stringify(chart ?? '')}`;
  if (!rendered || rendered.missing.length > 0) noteIncomplete(run, at, what);
  if (!rendered) return undefined;
  if (rendered.isSkipped) noteUnfollowed(run, at, what);
  noteRenderedFiles(run, files, release, rendered.folders);
  return resourcesOf(rendered, { run, release, installer, values, unknowns });
}

/** Helm and Argo CD put what names no namespace into the release's. */
export function inReleaseNamespace(
  resources: readonly Resource[],
  { namespace, at }: WrittenRelease,
): readonly Resource[] {
  if (namespace === undefined) return resources;
  const scalar = { ...newString(at.span, namespace), placeholder: placeholderIn(namespace) };
  const isNamespaced = (node: Node): boolean => KIND_INFO.get(textAt(node, 'kind'))?.namespaced !== false;
  return resources.map((resource) =>
    isNamespaced(resource.node) ? withNode(resource, withNamespace(resource, scalar, [], true).node) : resource,
  );
}

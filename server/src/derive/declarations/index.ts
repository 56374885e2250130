// The objects that charts and operators create from values.
import type { Chunk } from '../../model/chunk';
import { documentDirectives } from '../../model/directives';
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import { resourceIn } from '../../model/origins';
import type { SourceFile } from '../../model/source-file';
import { DECLARING_WORDS } from '../../model/storage-words';
import { cached } from '../../text/cached';
import type { Build } from '../builds/build';
import { APPLICATION_SET } from '../gitops/deployers';
import { idOf } from '../kustomize/resources';
import { isConfiguration, type ProjectFiles } from '../project-files';
import { applyRow } from './apply-row';
import { backupReleaseOf } from './backup-releases';
import { declaredBesideRendered, declaredByInstaller, declaredByValuesFile } from './chart-objects';
import { fieldOf, textOf } from './compose';
import { declaredByConfigMap, isDeclaringConfigMap, mayHoldDeclaringConfigMap } from './config-maps';
import { Output, type Subject } from './output';
import { INSTALLERS } from './releases';
import { rowForKind, type Row } from './rows';
import { readShapes } from './shapes';
import { Surroundings } from './surroundings';
import { rowsUnder } from './user-rows';
import { isValuesFile } from './values-files';

export interface DeclarationContext {
  /** What is read through it is noted, and the objects are derived again when that changes. */
  readonly files: ProjectFiles;
}

/** A custom resource's group has a dot, and is not one of Kubernetes' own. */
const CUSTOM_GROUP = /apiVersion["']?:\s*["']?([\w-]+\.[\w.-]+)(?<!\.k8s\.io)\//;

/** Their fields look like those of a claim, but belong to patches, policies or templates of other objects. */
const NOT_DECLARING =
  /(?:^|\.)(?:kyverno\.io|gatekeeper\.sh|crossplane\.io|upbound\.io|toolkit\.fluxcd\.io|controlplane\.io|kro\.run|open-cluster-management\.io)$/;

const isCustomGroup = (group: string): boolean => group.includes('.') && !group.endsWith('.k8s.io');

const mayInstall = (group: string, kind: string): boolean =>
  INSTALLERS.has(`${group}/${kind}`) || `${group}/${kind}` === APPLICATION_SET;

const canDeclare = (group: string, kind: string, rows: readonly Row[]): boolean =>
  isCustomGroup(group) &&
  (!NOT_DECLARING.test(group) || mayInstall(group, kind) || rowForKind(rows, group, kind) !== undefined);

function declaredByResource(
  root: Field,
  where: Pick<Subject, 'chunk' | 'build' | 'partial'>,
  around: Surroundings,
): KubeObject[] {
  const group = root.get('apiVersion').string?.split('/')[0] ?? '';
  const kind = root.get('kind').string ?? '';
  const metadata = root.get('metadata');
  const rows = rowsUnder(around.files.configurationOf(around.uri));
  // In a dump, what the resource has made is there itself.
  if (metadata.get('uid').present || where.chunk.broken) return [];
  if (kind === 'ConfigMap') return declaredByConfigMap(root, where, rows);
  if (!canDeclare(group, kind, rows)) return [];
  const generated = textOf(metadata.get('generateName'));
  const name = textOf(metadata.get('name')) ?? `${generated ?? ''}{{ name }}`;
  const subject = {
    ...where,
    root,
    label: `${kind} ${textOf(metadata.get('name')) ?? generated ?? ''}`.trim(),
    isUninstalled: false,
  };
  const ofCharts = declaredByInstaller(subject, { rows, around });
  if (ofCharts) return ofCharts;

  const row = rowForKind(rows, group, kind);
  const namespace = textOf(metadata.get('namespace'));
  const output = new Output({ ...subject, name, namespace, by: 'operator' });
  if (row) applyRow(row, { root, variables: { name, namespace }, output, reader: kind, isGuess: false });
  readShapes(root.get('spec'), { output, isCertain: false });
  return output.finish();
}

/** What the text of a chunk shows without parsing it. */
const outlineOf = cached(({ text }: Chunk) => {
  const group = CUSTOM_GROUP.exec(text)?.[1] ?? '';
  const kinds = group ? Array.from(text.matchAll(/\bkind["']?:\s*["']?(\w+)/g), ([, kind = '']) => kind) : [];
  return { group, kinds, hasStorageWords: group !== '' && DECLARING_WORDS.test(text) };
});

function mayDeclare(chunk: Chunk, rows: readonly Row[]): boolean {
  const { group, kinds, hasStorageWords } = outlineOf(chunk);
  if (kinds.includes('CustomResourceDefinition')) return false;
  if (mayHoldDeclaringConfigMap(rows, chunk.text)) return true;
  return hasStorageWords || kinds.some((kind) => mayInstall(group, kind) || rowForKind(rows, group, kind));
}

/** For a file that no build includes. It is asked of every such file, so it must say no quickly. */
export function declaredInFile(file: SourceFile, { files }: DeclarationContext): readonly KubeObject[] {
  const { uri } = file;
  if (isConfiguration(uri)) return [];
  const rows = rowsUnder(files.configurationOf(uri));
  const around = new Surroundings(files, uri);
  const fromValues = isValuesFile(file) ? declaredByValuesFile(file, { rows, around }) : [];
  if (fromValues.length > 0) return fromValues;
  if (!CUSTOM_GROUP.test(file.text) && !mayHoldDeclaringConfigMap(rows, file.text)) return [];
  return file.allChunks
    .filter((chunk) => mayDeclare(chunk, rows))
    .flatMap((chunk) => {
      const partial = chunk.template === 'structure' || documentDirectives(chunk).isPatch;
      return declaredByResource(fieldOf(resourceIn(chunk)), { chunk, build: undefined, partial }, around);
    });
}

export function declaredInBuild(
  { id, label, resources, releases }: Build,
  { files }: DeclarationContext,
): KubeObject[] {
  const build = { id, label };
  // A build may hold thousands of Flux Kustomizations.
  const declaring = resources.filter(({ node, chunk }) => {
    const { group, kind, name } = idOf(node);
    if (!isCustomGroup(group) && kind !== 'ConfigMap') return false;
    const rows = rowsUnder(files.configurationOf(chunk.uri));
    return canDeclare(group, kind, rows) || isDeclaringConfigMap(rows, kind, name);
  });
  const roots = declaring.length > 0 ? resources.map(({ node }) => fieldOf(node)) : [];
  const declared = declaring.flatMap(({ node, chunk, partial }) =>
    declaredByResource(fieldOf(node), { chunk, build, partial }, new Surroundings(files, chunk.uri, roots)),
  );
  const ofReleases = releases.flatMap((release) => [
    ...declaredBesideRendered(release, build, files),
    ...backupReleaseOf(release, build),
  ]);
  return [...declared, ...ofReleases];
}

// The findings that land in one file: about its text, its objects as written, and the objects that are built or declared from it.
import type { Range } from 'vscode-languageserver-types';
import type { PathProblems } from '../derive/named-paths';
import type { Chunk } from '../model/chunk';
import { isDerived, type BuildName, type KubeObject } from '../model/objects';
import { internalError } from '../rules/reading';
import { listed } from '../text/wording';
import type { Read } from '../workspace/lookup';
import type { FileView } from '../workspace/view';
import { configurationOf } from './file-view';
import { checkObject, checkText, type Finding } from './findings';
import { placeFixes, type PlacedFix } from './fixes/placing';
import { kustomizationFindings } from './kustomization-findings';
import { findingsFor } from './object-findings';
import { pathFindings } from './path-findings';
import { policyFindings } from './policy-findings';
import { RULES } from './registry';

export interface FileFinding {
  readonly finding: Finding;
  readonly range: Range;
  readonly objects: readonly KubeObject[];
  readonly fixes: (only?: 'safe') => PlacedFix[];
}

/** Is told what each checked object asked about other objects. */
export type ReadObserver = (reads: readonly Read[]) => void;

const MAX_NAMED_BUILDS = 3;

// claim_patch.yaml, patch-size.yaml, patches/claim.yaml
const NAMED_AS_PATCH = /(?:[/_.-]patch(?:[_.-][^/]*)?|\/patches\/[^/]*)\.ya?ml$/i;

const keyAt = (code: string, { start }: Range): string => `${code} ${start.line} ${start.character}`;
const keyOf = ({ finding, range }: Pick<FileFinding, 'finding' | 'range'>): string =>
  keyAt(finding.rule.code, range) + (finding.policy ?? '');

function written(file: FileView, chunk: Chunk, object: KubeObject | undefined, finding: Finding): FileFinding {
  const range = file.sourceFile.rangeOf(chunk, finding.span);
  return {
    finding,
    range,
    objects: object ? [object] : [],
    fixes: (only) => placeFixes(file, chunk, object, finding, only),
  };
}

/** Those of Kubestow's rules, and those of the team's policies. */
function allFindingsFor(file: FileView): ReturnType<typeof findingsFor> {
  const findingsOf = findingsFor(file);
  const hasPolicies = configurationOf(file.workspace, file.uri).policies.length > 0;
  return (workspace, object) => {
    const own = findingsOf(workspace, object);
    // Only what is built or declared can fall under another folder's policies.
    if (!hasPolicies && !isDerived(object)) return own;
    const { value, reads } = policyFindings(workspace, object);
    return value.length + reads.length === 0
      ? own
      : { value: [...own.value, ...value], reads: [...own.reads, ...reads] };
  };
}

/** What every build drops is applied nowhere, so it has no other objects around it, and need not be complete. */
const findingsOfDropped = (object: KubeObject, file: FileView): readonly Finding[] =>
  checkObject(object, file).filter(({ rule }) => rule.code !== 'missing-field');

function* writtenFindings(file: FileView, observer: ReadObserver | undefined): Generator<FileFinding> {
  const { workspace, sourceFile, uri } = file;
  const findingsOf = allFindingsFor(file);
  const isBuilt = workspace.isBuilt(uri);
  // A patch that no kustomization lists any more, or that is for kubectl patch, need not be complete.
  const mayLackFields = NAMED_AS_PATCH.test(uri);
  for (const chunk of sourceFile.chunks) {
    for (const finding of checkText(chunk)) yield written(file, chunk, undefined, finding);
    for (const object of workspace.keepsResourceOf(chunk) ? [] : chunk.objects) {
      const memo = isBuilt ? { value: findingsOfDropped(object, file), reads: [] } : findingsOf(workspace, object);
      observer?.(memo.reads);
      for (const finding of memo.value)
        if (!mayLackFields || finding.rule.code !== 'missing-field') yield written(file, chunk, object, finding);
    }
  }
}

interface DerivedFinding extends FileFinding {
  readonly objects: KubeObject[];
  readonly builds: Set<string>;
}

function derivedFindings(file: FileView, observer: ReadObserver | undefined): Map<string, DerivedFinding> {
  const { workspace, uri } = file;
  const byKey = new Map<string, DerivedFinding>();
  const add = (found: FileFinding, build: BuildName | undefined): void => {
    const known = byKey.get(keyOf(found)) ?? { ...found, objects: [], builds: new Set<string>() };
    known.objects.push(...found.objects);
    if (build) known.builds.add(build.label);
    byKey.set(keyOf(found), known);
  };
  const findingsOf = allFindingsFor(file);
  for (const object of workspace.derivedFrom(uri)) {
    const memo = findingsOf(workspace, object);
    observer?.(memo.reads);
    for (const finding of memo.value) {
      const { range, uri: writtenIn } = workspace.locate(object, finding.span) ?? {};
      if (range && writtenIn === uri)
        add(
          { finding, range, objects: [object], fixes: (only) => placeFixes(file, object.chunk, object, finding, only) },
          object.build,
        );
    }
  }
  for (const { build, problem } of workspace.buildProblemsIn(uri)) {
    const { code, at, message } = problem;
    const rule = RULES.get(code) ?? internalError;
    const range = at.origin && workspace.locateIn(at.origin.chunk, at)?.range;
    if (range)
      add(
        {
          finding: { rule, message, severity: problem.severity ?? rule.severity, span: at, path: '' },
          range,
          objects: [],
          fixes: () => [],
        },
        build,
      );
  }
  return byKey;
}

/** A finding that holds for the file as it stands, in every build, needs no build's name. */
function namingBuilds({ workspace, uri }: FileView, found: DerivedFinding): FileFinding {
  const { builds, objects, finding } = found;
  const isEverywhere =
    builds.size === workspace.buildsOf(uri).length && objects.every(({ chunk }) => chunk.uri === uri);
  if (builds.size === 0 || isEverywhere) return found;
  const labels = [...builds].sort();
  const named =
    labels.length > MAX_NAMED_BUILDS
      ? [...labels.slice(0, MAX_NAMED_BUILDS), `${labels.length - MAX_NAMED_BUILDS} more`]
      : labels;
  return { ...found, finding: { ...finding, message: `${finding.message} (Built by ${listed(named, 'and')}.)` } };
}

export function* findingsIn(
  file: FileView,
  observer?: ReadObserver,
  pathProblems?: PathProblems,
): Generator<FileFinding> {
  const derived = derivedFindings(file, observer);
  for (const { chunk, finding } of [...kustomizationFindings(file), ...pathFindings(file, pathProblems)]) {
    const found = written(file, chunk, undefined, finding);
    // That the build cannot follow this step would say the same again.
    derived.delete(keyAt('build-not-followed', found.range));
    yield found;
  }
  // Only a template's own finding has fixes, since a fix cannot be tried on Helm's output.
  const isTemplate = file.workspace.buildsOf(file.uri).some(({ renderedFiles }) => renderedFiles.has(file.uri));
  for (const found of writtenFindings(file, observer)) {
    if (isTemplate) derived.delete(keyOf(found));
    if (!derived.has(keyOf(found))) yield found;
  }
  for (const found of derived.values()) yield namingBuilds(file, found);
}

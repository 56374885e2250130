// A finding for each path of a file at which nothing is read.
import type { Build } from '../derive/builds/build';
import { isArchivePath } from '../derive/builds/undeployed';
import { isRemotePath, pathKey, pathsNamedBy, type PathProblem, type PathProblems } from '../derive/named-paths';
import type { Chunk } from '../model/chunk';
import { missingResource, outsideRepository, remoteBase } from '../rules/builds/paths';
import type { Rule, Severity } from '../rules/rule';
import { rootHolding } from '../text/uris';
import { quoted } from '../text/wording';
import type { FileView } from '../workspace/view';
import type { Finding } from './findings';

/** Each clause follows the path. */
const WORDING: Readonly<Record<PathProblem | 'remote', { rule: Rule; clause: string; severity?: Severity }>> = {
  outside: {
    rule: outsideRepository,
    clause: 'leads outside the repository, or the folders that are checked, so it is not read.',
  },
  missing: { rule: missingResource, clause: 'does not exist, so kustomize stops here.' },
  'no-kustomization': { rule: missingResource, clause: 'holds no kustomization.yaml, so kustomize stops here.' },
  unreadable: { rule: missingResource, clause: 'cannot be read, so what it holds is not checked.' },
  ignored: {
    rule: missingResource,
    severity: 'info',
    clause: 'is not there, and git ignores it. What it will hold is not checked.',
  },
  remote: { rule: remoteBase, clause: 'is remote and is not read, so what it holds is not checked.' },
};

// https://user:token@example.com/repository
const CREDENTIALS = /(?<=:\/\/)[^/@]*@/;

// Matches /hack/templates/app/kustomization.yaml and /skeleton/kustomization.yaml.
const SCAFFOLD = /\/(?:templates?|skeletons?|scaffolds?)\//;

/** The paths in an archive or a scaffold are right for the folder that it came from, or is copied to. */
function isMeantForElsewhere({ uri, workspace }: FileView): boolean {
  const root = rootHolding(workspace.roots, uri);
  if (root === undefined) return false;
  const isAside = (one: string): boolean =>
    isArchivePath(one.slice(root.length)) || SCAFFOLD.test(one.slice(root.length));
  const isApplied = ({ cluster, folder }: Build): boolean =>
    cluster.hasDeployer ? !cluster.isSetAside : !isAside(`${folder}/`);
  return isAside(uri) && !workspace.builds.some((build) => build.reads.has(uri) && isApplied(build));
}

export function pathFindings(file: FileView, problems: PathProblems | undefined): { chunk: Chunk; finding: Finding }[] {
  return pathsNamedBy(file.sourceFile).flatMap((named) => {
    const { chunk, field, isResource, path } = named;
    const problem = isResource && isRemotePath(named) ? 'remote' : problems?.get(pathKey(named));
    if (!problem) return [];
    const { rule, clause, severity: usual = rule.severity } = WORDING[problem];
    const severity = rule === missingResource && isMeantForElsewhere(file) ? 'info' : usual;
    const message = `${quoted((field.string ?? path).replace(CREDENTIALS, ''))} ${clause}`;
    return { chunk, finding: { rule, severity, message, span: field.span, path: field.path } };
  });
}

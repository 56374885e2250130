// Reads `policies`, a team's own rules in `.kubestow.yaml`.
import picomatch from 'picomatch';
import type { Quantity } from '../../catalog/quantity';
import { validatePolicy } from '../../generated/settings';
import { problemAt, schemaProblems, wordOf, type ConfigurationProblem } from '../../model/configuration';
import type { Field } from '../../model/field';
import type { Severity } from '../../model/settings';
import { listed, quoted } from '../../text/wording';
import { dnsSubdomain } from '../apiserver/names';

interface PolicyScope {
  /** Whether it has a claim with these paths or namespaces. */
  covers(texts: readonly string[]): boolean;
}

export interface TeamPolicy {
  /** Such as `policies[0]`. */
  readonly id: string;
  /** A path counts from the configuration's folder. */
  readonly paths: PolicyScope;
  readonly namespaces: PolicyScope;
  readonly severity: Severity;
  readonly message: string | undefined;
  readonly allowedClasses: readonly string[] | undefined;
  readonly requireClass: boolean;
  readonly maxSize: Quantity | undefined;
  readonly requireDataSurvives: boolean;
  readonly requireBackup: boolean;
}

const REQUIREMENTS = ['allowedClasses', 'requireClass', 'maxSize', 'requireDataSurvives', 'requireBackup'];

/** The mistakes that a schema cannot show. */
function mistakesIn(item: Field): ConfigurationProblem[] {
  const problems: ConfigurationProblem[] = [];
  if (!REQUIREMENTS.some((key) => item.get(key).present))
    problems.push(problemAt(item.keySpan, `${item.path} requires nothing. Add ${listed(REQUIREMENTS)}.`));
  const size = item.get('maxSize');
  if (size.present && (size.quantity?.nanos ?? 0n) <= 0n)
    problems.push(problemAt(size.span, `${quoted(wordOf(size))} is not a size. maxSize takes one such as 100Gi.`));
  for (const name of item.get('allowedClasses').items) {
    const problem = wordOf(name) && dnsSubdomain(wordOf(name));
    if (problem)
      problems.push(problemAt(name.span, `${quoted(wordOf(name))} is not the name of a StorageClass: ${problem}.`));
  }
  for (const path of item.get('paths').items.filter((one) => wordOf(one).split('/').includes('..')))
    problems.push(problemAt(path.span, 'A path cannot lead out of the folder of this file.'));
  return problems;
}

/** A pattern that starts with `!` takes away from what the others cover, or from everything if there is no other. */
function scopeOf(list: Field, globsOf: (pattern: string) => string[]): PolicyScope {
  const patterns = list.items.map(wordOf);
  const included = patterns.filter((pattern) => !pattern.startsWith('!')).flatMap(globsOf);
  const excluded = patterns.filter((pattern) => /^!./.test(pattern)).flatMap((pattern) => globsOf(pattern.slice(1)));
  const isIncluded = picomatch(included, { dot: true });
  const isExcluded = picomatch(excluded, { dot: true });
  return {
    covers: (texts) =>
      (included.length === 0 || texts.some((text) => isIncluded(text))) && !texts.some((text) => isExcluded(text)),
  };
}

/** A folder stands for all that is in it, however it is written: `prod`, `./prod/` or `/prod`. */
function pathGlobs(pattern: string): string[] {
  const path = pattern
    .split('/')
    .filter((step) => step !== '' && step !== '.')
    .join('/');
  return path === '' ? ['**'] : [path, `${path}/**`];
}

function policyOf(item: Field): TeamPolicy {
  const classes = item.get('allowedClasses');
  return {
    id: item.path,
    paths: scopeOf(item.get('paths'), pathGlobs),
    namespaces: scopeOf(item.get('namespaces'), (pattern) => [pattern]),
    severity: (item.get('severity').string ?? 'error') as Severity,
    message: wordOf(item.get('message')).trim() || undefined,
    allowedClasses: classes.present ? classes.items.map(wordOf) : undefined,
    requireClass: item.get('requireClass').boolean === true,
    maxSize: item.get('maxSize').quantity,
    requireDataSurvives: item.get('requireDataSurvives').boolean === true,
    requireBackup: item.get('requireBackup').boolean === true,
  };
}

/** A policy with a mistake is left out, since its scope may not be the one that is meant. */
export function readPolicies(list: Field): { policies: TeamPolicy[]; problems: ConfigurationProblem[] } {
  if (list.present && list.node?.type !== 'list') {
    const message = 'policies is a list, as in `policies: [{maxSize: 100Gi}]`.';
    return { policies: [], problems: [problemAt(list.keySpan, message)] };
  }
  const checked = list.items.map((item) => {
    const problems = schemaProblems(item, validatePolicy);
    return { item, problems: problems.length > 0 ? problems : mistakesIn(item) };
  });
  return {
    policies: checked.filter(({ problems }) => problems.length === 0).map(({ item }) => policyOf(item)),
    problems: checked.flatMap(({ problems }) => problems),
  };
}

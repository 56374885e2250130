// What an operator does to its claims is in the table of operators, so its resource is judged as an edit of a manifest.
import { revisionBaseline } from '../../diagnostics/changes/baseline';
import { planOf } from '../../plan/from-review';
import type { PlanEntry } from '../../plan/plan';
import { toJson } from '../../syntax/nodes';
import { Workspace } from '../../workspace/workspace';
import { isKnownOperator } from '../claim-makers';
import { subjectOf, type Stack } from './stack';
import type { ResourceState, PreviewStep } from './steps';

const ROOT = 'file:///stack';
const MANIFEST = `${ROOT}/resource.json`;

function manifestOf(state: ResourceState | undefined): string | undefined {
  const node = state?.inputs.node;
  // A value that is unknown or secret becomes a variable, which the rules also take for unknown.
  return node && JSON.stringify(toJson(node), undefined, 2).replace(/"\[(unknown|secret)\]"/g, '"${$1}"');
}

/** An entry for each claim of the resource. Empty if the table does not know its operator, or it has no claims. */
export function claimsOfOperator(step: PreviewStep, fresh: ResourceState | undefined, { file }: Stack): PlanEntry[] {
  const { group, kind } = subjectOf(step);
  if (step.isPatch || !isKnownOperator(group, kind, file)) return [];
  const configuration = { uri: `${ROOT}/.kubestow.yaml`, text: file.workspace.configurationOf(file.uri)?.text };
  const current = Workspace.empty().with([configuration, { uri: MANIFEST, text: manifestOf(fresh) }], [ROOT]);
  const baseline = revisionBaseline(current, 'the stack', [{ uri: MANIFEST, text: manifestOf(step.old) }]);
  // Places, routes and comments that acknowledge would all speak of a file that the user does not have.
  return planOf(baseline, current).entries.map((entry) => ({
    ...entry,
    setting: entry.setting && { text: entry.setting.text },
    place: undefined,
    route: undefined,
    acknowledgeAs: undefined,
  }));
}

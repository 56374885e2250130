// A subPathExpr that the kubelet cannot expand.
import type { Field } from '../../model/field';
import { containersOf } from '../../model/pod-wiring';
import { nearest } from '../../text/spelling';
import { WORKLOAD_KINDS } from '../../workspace/keys';
import type { Check, Rule } from '../rule';

const undefinedVariable: Rule = {
  code: 'undefined-subpath-variable',
  severity: 'warning',
  summary: 'A subPathExpr uses a variable that its container does not define.',
  description:
    "The server accepts it, but the kubelet cannot prepare the mount, and the container stays in `CreateContainerConfigError`. Only the container's own `env` and `envFrom` count, not the variables of its image.",
};

/** Matches `$(POD_NAME)`, and `$$`, which escapes a dollar sign. */
const REFERENCE = /\$\$|\$\(([\w.-]{1,253})\)/g;
/** Matches `KUBERNETES_PORT` and `DB_SERVICE_HOST`, which the kubelet adds for each Service. */
const OF_SERVICE = /_(?:SERVICE_HOST|PORT)(?:_|$)/;

/** Undefined where a patch, a template or `envFrom` may add others. */
function variablesOf(container: Field): Set<string> | undefined {
  const environment = container.get('env');
  const names = environment.items.flatMap((entry) => entry.get('name').string ?? []);
  const isList = environment.absent || (environment.node?.type === 'list' && !environment.partial);
  const isWhole = container.get('image').present && container.get('envFrom').empty;
  return isList && isWhole && names.length === environment.items.length ? new Set(names) : undefined;
}

export const subPaths: Check = {
  rules: [undefinedVariable],
  kinds: WORKLOAD_KINDS,
  run(workload, { report }) {
    for (const container of workload.declaredBy ? [] : containersOf(workload)) {
      const expressions = container.get('volumeMounts').items.map((mount) => mount.get('subPathExpr'));
      const defined = expressions.some(({ present }) => present) ? variablesOf(container) : undefined;
      for (const at of defined ? expressions : []) {
        const text = at.node?.type === 'scalar' && at.node.placeholder !== 'action' ? at.node.source : '';
        const names = [...text.matchAll(REFERENCE)].flatMap(([, name]) => name ?? []);
        const missing = names.find((name) => !defined?.has(name) && !OF_SERVICE.test(name));
        if (!missing) continue;
        const meant = nearest(missing, defined ?? []);
        const remedy = meant ? `Did you mean ${meant}?` : "Add it to the container's env.";
        const message = `The container does not define ${missing}, so the kubelet cannot mount this volume and the container never starts. ${remedy}`;
        report(undefinedVariable, { at, message });
      }
    }
  },
};

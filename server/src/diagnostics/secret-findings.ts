// Values from Secrets are checked too. What the rules say of them is dropped, since it would quote them.
import { Field } from '../model/field';
import { isDerived, type KubeObject } from '../model/objects';
import { revealed, secretIn } from '../model/secrets';
import type { ClusterSettings } from '../model/settings';
import type { Rule } from '../rules/rule';
import { quoted } from '../text/wording';
import { checkObject, type Finding } from './findings';

/** The object with its real values. Undefined if it has none from a Secret. No text that is made from it may be shown. */
function withSecretsRevealed(object: KubeObject): KubeObject | undefined {
  const { node, shape, partial } = object.root;
  if (!node || !isDerived(object) || secretIn(node) === undefined) return undefined;
  return { ...object, root: Field.root(revealed(node), shape, partial) };
}

/** In place of a rule's own message. */
const secretMessage = (rule: Rule, path: string, secretName: string): string =>
  `${rule.summary} The value of ${path} comes from the Secret ${quoted(secretName)}, so it is not shown.`;

export function secretFindings(object: KubeObject, cluster: ClusterSettings): Finding[] {
  const real = withSecretsRevealed(object);
  return (real ? checkObject(real, cluster) : []).flatMap(({ rule, severity, span, path }) => {
    const secret = span.origin?.secret;
    return secret ? { rule, severity, span, path, message: secretMessage(rule, path, secret.name) } : [];
  });
}

// Claims that an operator makes from the YAML inside a ConfigMap, as OpenShift's monitoring does.
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import { cached } from '../../text/cached';
import { documentsIn } from '../kustomize/embedded';
import { applyRow } from './apply-row';
import { fieldOf, textOf } from './compose';
import { Output, type Subject } from './output';
import type { Row } from './rows';

const rowsByConfigMap = cached(
  (rows: readonly Row[]) =>
    new Map(rows.flatMap((row) => (row.configMap ? [[row.configMap.name, row] as const] : [])).reverse()),
);

export const isDeclaringConfigMap = (rows: readonly Row[], kind: string, name: string): boolean =>
  kind === 'ConfigMap' && rowsByConfigMap(rows).has(name);

/** Says no without parsing. */
export const mayHoldDeclaringConfigMap = (rows: readonly Row[], text: string): boolean =>
  [...rowsByConfigMap(rows).keys()].some((name) => text.includes(name));

export function declaredByConfigMap(
  root: Field,
  where: Pick<Subject, 'chunk' | 'build' | 'partial'>,
  rows: readonly Row[],
): KubeObject[] {
  const name = root.at('metadata.name').string ?? '';
  const row = rowsByConfigMap(rows).get(name);
  const text = row?.configMap && root.get('data').get(row.configMap.key).node;
  const [settings] = (text?.type === 'scalar' && documentsIn(text)) || [];
  if (!row || !settings) return [];
  const namespace = textOf(root.at('metadata.namespace'));
  const label = `ConfigMap ${name}`;
  const output = new Output({ ...where, root, label, name, namespace, by: 'operator', isUninstalled: false });
  const reader = row.operator ?? label;
  applyRow(row, { root: fieldOf(settings), variables: { name, namespace }, output, reader, isGuess: false });
  return output.finish();
}

// The rows under `declarations` in a project's configuration.
import { validateRow } from '../../generated/settings';
import { configurationIn, problemAt, schemaProblems, type ConfigurationProblem } from '../../model/configuration';
import type { Field } from '../../model/field';
import type { SourceFile } from '../../model/source-file';
import { toJson } from '../../syntax/nodes';
import { cached } from '../../text/cached';
import { ROWS, type Row } from './rows';

/** A row that has a problem is left out. */
export function readUserRows(list: Field): { rows: Row[]; problems: ConfigurationProblem[] } {
  const rows: Row[] = [];
  const problems: ConfigurationProblem[] = [];
  if (list.present && list.node?.type !== 'list') problems.push(problemAt(list.span, `${list.path} must be a list.`));
  for (const row of list.items) {
    const own = schemaProblems(row, validateRow);
    if (own.length === 0 && ['chart', 'kind', 'configMap'].filter((key) => row.get(key).present).length !== 1)
      own.push(problemAt(row.keySpan, `${row.path} must name one chart, kind or configMap.`));
    if (own.length === 0 && row.node) rows.push(toJson(row.node) as Row);
    problems.push(...own);
  }
  return { rows, problems };
}

const rowsWith = cached((configuration: SourceFile): readonly Row[] => [
  ...readUserRows(configurationIn(configuration).root.get('declarations')).rows,
  ...ROWS,
]);

/** The user's rows come first, so they replace ours. */
export const rowsUnder = (configuration: SourceFile | undefined): readonly Row[] =>
  configuration ? rowsWith(configuration) : ROWS;

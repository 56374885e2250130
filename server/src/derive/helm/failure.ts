// Helm's message about a chart that it cannot render, as a finding on the line that causes it.
import type { Field } from '../../model/field';
import type { Severity } from '../../model/settings';
import type { Span } from '../../syntax/nodes';
import type { BuildProblem } from '../builds/build';
import type { ProjectFiles } from '../project-files';
import type { ChartFolder } from './exchange';
import { nearestKey } from './placing';
import { placeOfLine, templateFile } from './templates';

export interface FailureContext {
  readonly files: ProjectFiles;
  readonly folders: readonly ChartFolder[];
  readonly values: Field;
  /** Where the chart is named. */
  readonly chart: Span;
  /** Helm got the very values that the release is installed with. */
  readonly hasAllValues: boolean;
}

/** `wiki/templates/claim.yaml:12:5`, or `wiki/templates/claim.yaml: error converting YAML`. */
const TEMPLATE = /([^\s("]+\/templates\/[^\s:"]+\.ya?ml)(?::(\d+))?/g;
/** Helm 4 says `at '/persistence/size'`, Helm 3 `- persistence.size: Invalid`, and a template `<.Values.persistence.size>`. */
const VALUE = /at '\/([^']+)'|: - ([\w.-]+): |<\$?\.Values\.([\w.]+)/;
/** No values and no cluster can mend these. */
const BROKEN_CHART = /^parse error|cannot load (?:values|Chart)\.yaml|chart\.metadata/;
const BROKEN_SCHEMA = /^values don't meet the specifications/;
/** The release that Helm is given is the newest, unless the user has chosen one. */
const OTHER_RELEASE = /^chart requires kubeVersion/;
const MAX_MESSAGE_LENGTH = 600;

function placeOfValue(message: string, values: Field): Span | undefined {
  const [, pointer, ...paths] = VALUE.exec(message) ?? [];
  const steps = pointer?.split('/') ?? paths.find(Boolean)?.split('.');
  return steps && nearestKey(values, steps);
}

/** Helm names the templates that led to the fault, the innermost last. */
function placeInTemplate(message: string, { files, folders }: FailureContext): Span | undefined {
  for (const [, source = '', line = '1'] of [...message.matchAll(TEMPLATE)]
    .filter((match, index) => index === 0 || match[2])
    .reverse()) {
    const file = templateFile(files, folders, source);
    if (file) return placeOfLine(file, Number(line));
  }
  return undefined;
}

/** A chart may ask the cluster for an API or an object before it fails, and here there is no cluster. */
function severityOf(message: string, { hasAllValues }: FailureContext): Severity {
  if (BROKEN_CHART.test(message)) return 'error';
  if (!hasAllValues) return 'info';
  return BROKEN_SCHEMA.test(message) ? 'error' : 'warning';
}

export function failureProblem(message: string, context: FailureContext): BuildProblem {
  const at = placeOfValue(message, context.values) ?? placeInTemplate(message, context) ?? context.chart;
  const shown = message.length > MAX_MESSAGE_LENGTH ? `${message.slice(0, MAX_MESSAGE_LENGTH)}…` : message;
  if (OTHER_RELEASE.test(message)) {
    const advice = "Set kubernetesVersion in .kubestow.yaml to your cluster's release.";
    return { code: 'chart-fails', at, severity: 'info', message: `Helm cannot render the chart: ${shown}. ${advice}` };
  }
  const severity = severityOf(message, context);
  const doubt = severity === 'info' ? ' with the values that are in the files' : '';
  return { code: 'chart-fails', at, severity, message: `Helm cannot render the chart${doubt}: ${shown}` };
}

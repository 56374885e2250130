// The outcome of one request, for a chart that is at hand.
import type { RenderOutcome, RenderRequest } from '../../service';
import { familyOf, type Chart, type Dependency } from './chart';
import { ChartCopy, HelmFailure, type Helm } from './helm';
import { documentsIn } from './output';
import { probe } from './probe';
import { mayGiveStorage } from './screen';
import { defaultsOf, mergeValues, valueAt } from './values';

/** A template whose name starts with an underscore only defines helpers. */
const printsAnything = (top: Chart): boolean =>
  [...familyOf(top)].some(({ chart }) =>
    [...chart.files.keys()].some((path) => /^templates\/(?:.*\/)?[^_/][^/]*$/.test(path)),
  );

const isBoolean = (value: unknown): boolean => typeof value === 'boolean';

/** `values` are those of its parent, and `tagValues` what the top chart has under `tags`. */
function isEnabled({ condition, tags }: Dependency, values: unknown, tagValues: unknown): boolean {
  const byCondition = condition
    .split(',')
    .map((path) => valueAt(values, path.trim().split('.')))
    .find(isBoolean);
  const byTags = tags.map((tag) => valueAt(tagValues, [tag])).filter(isBoolean);
  return byCondition === undefined ? byTags.length === 0 || byTags.includes(true) : byCondition === true;
}

/** The enabled dependencies that are not at hand, each as the keys that lead to it. */
function missingIn({ dependencies }: Chart, values: unknown, tagValues = valueAt(values, ['tags'])): string[] {
  return dependencies
    .filter((dependency) => isEnabled(dependency, values, tagValues))
    .flatMap(({ key, chart }) =>
      chart ? missingIn(chart, valueAt(values, [key]), tagValues).map((own) => `${key}.${own}`) : key,
    );
}

const notPulled = (missing: readonly string[]): RenderOutcome => ({
  state: 'unavailable',
  cause: 'not-pulled',
  reason: `its dependency ${missing[0]} is not at hand`,
});

/** Throws a `HelmFailure` only where another run may succeed. */
export async function renderChart(
  helm: Helm,
  chart: Chart,
  request: RenderRequest,
  kubeVersion: string,
  signal?: AbortSignal,
): Promise<RenderOutcome> {
  const given: unknown = JSON.parse(request.values);
  const absent = [...familyOf(chart)].flatMap(({ chart: { dependencies }, keys }) =>
    dependencies.flatMap((dependency) => (dependency.chart ? [] : [...keys, dependency.key].join('.'))),
  );
  const effective = mergeValues(defaultsOf(chart), given);
  const missing = missingIn(chart, effective);
  if (absent.length > 0 && !printsAnything(chart)) return notPulled(absent);
  if (!mayGiveStorage(chart, effective, request))
    return { state: 'rendered', documents: [], unread: [], missing, isSkipped: true };

  const copy = new ChartCopy(helm);
  try {
    copy.add(chart);
    if (request.skipsSchema) copy.removeSchemas();
    const documents = documentsIn(await copy.template(request, kubeVersion, signal));
    // Marked values need not fit them.
    copy.removeSchemas();
    const render = (values: unknown): Promise<string> =>
      copy.template({ ...request, values: JSON.stringify(values) }, kubeVersion, signal);
    const absentKeys = absent.map((path) => path.split('.')[0] ?? '');
    return { state: 'rendered', missing, ...(await probe({ chart, given, effective, documents, absentKeys, render })) };
  } catch (error) {
    if (!(error instanceof HelmFailure && error.isVerdict)) throw error;
    // The chart may need the helpers or the default values of what is not there.
    return absent.length > 0 ? notPulled(absent) : { state: 'failed', message: error.message };
  } finally {
    await copy.remove();
  }
}

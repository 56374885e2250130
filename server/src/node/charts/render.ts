// The outcome of one request, for a chart that is at hand.
import { cached, type Outcome, type RenderRequest } from '../../service';
import { familyOf, type Chart, type Dependency } from './chart';
import { ChartCopy, HelmFailure, type Helm } from './helm';
import { documentsIn } from './output';
import { probe } from './probe';
import { defaultsOf, mergeValues, valueAt } from './values';

/** Storage, and the kinds whose removal takes storage with it, as in `kind: Namespace` or `"kind":"Application"`. */
const MAY_GIVE_STORAGE =
  /storage|persistentVolume|volumeClaim|volumeSnapshot|CSIDriver|kind"?: *["']?(?:Namespace|Application|HelmRelease|HelmChart|Kustomization)/i;

const mayGiveStorage = cached((top: Chart): boolean =>
  [...familyOf(top)].some(({ chart }) =>
    [...chart.files].some(
      ([path, content]) => !/\.md$|^crds\//.test(path) && MAY_GIVE_STORAGE.test(content.toString()),
    ),
  ),
);

/** A template whose name starts with an underscore only defines helpers. */
const printsAnything = (top: Chart): boolean =>
  [...familyOf(top)].some(({ chart }) =>
    [...chart.files.keys()].some((path) => /^templates\/(?:.*\/)?[^_/][^/]*$/.test(path)),
  );

function isEnabled({ condition }: Dependency, values: unknown): boolean {
  const switches = condition.split(',').map((path) => valueAt(values, path.trim().split('.')));
  return switches.find((value) => typeof value === 'boolean') !== false;
}

/** The enabled dependencies that are not at hand, each as the keys that lead to it. */
function missingIn({ dependencies }: Chart, values: unknown): string[] {
  return dependencies
    .filter((dependency) => isEnabled(dependency, values))
    .flatMap(({ key, chart }) =>
      chart ? missingIn(chart, valueAt(values, [key])).map((own) => `${key}.${own}`) : key,
    );
}

const notPulled = (missing: readonly string[]): Outcome => ({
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
): Promise<Outcome> {
  const given: unknown = JSON.parse(request.values);
  const absent = [...familyOf(chart)].flatMap(({ chart: { dependencies }, keys }) =>
    dependencies.flatMap((dependency) => (dependency.chart ? [] : [...keys, dependency.key].join('.'))),
  );
  const missing = absent.length > 0 ? missingIn(chart, mergeValues(defaultsOf(chart), given)) : [];
  if (absent.length > 0 && !printsAnything(chart)) return notPulled(absent);
  if (absent.length === 0 && !mayGiveStorage(chart) && !MAY_GIVE_STORAGE.test(request.values))
    return { state: 'rendered', documents: [], unread: [], missing, isSkipped: true };

  const copy = new ChartCopy(helm);
  try {
    copy.add(chart);
    const documents = documentsIn(await copy.template(request, kubeVersion, signal));
    copy.removeSchemas();
    const render = (values: unknown): Promise<string> =>
      copy.template({ ...request, values: JSON.stringify(values) }, kubeVersion, signal);
    const absentKeys = absent.map((path) => path.split('.')[0] ?? '');
    return { state: 'rendered', missing, ...(await probe({ chart, given, documents, absentKeys, render })) };
  } catch (error) {
    if (!(error instanceof HelmFailure && error.isVerdict)) throw error;
    // The chart may need the helpers or the default values of what is not there.
    return absent.length > 0 ? notPulled(absent) : { state: 'failed', message: error.message };
  } finally {
    copy.remove();
  }
}

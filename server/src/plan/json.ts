// A plan for programs. Keys may be added, and none is taken away.
import type { Route } from '../rules/routes/route';
import type { FileNamer } from './outline';
import { isStopped, totalsOf, troubleFirst, type Plan, type PlanEntry, type PlanPlace } from './plan';

const placeJson = (place: PlanPlace | undefined, nameOf: FileNamer): object => ({
  file: place ? nameOf(place.uri) : null,
  line: place?.line ?? null,
  inBaseline: place?.isInBaseline === true,
});

function entryJson(entry: PlanEntry, routes: ReadonlyMap<Route | undefined, number>, nameOf: FileNamer): object {
  const { setting } = entry;
  return {
    cluster: entry.cluster || null,
    kind: entry.kind,
    namespace: entry.namespace ?? null,
    name: entry.name,
    outcome: entry.action,
    certain: entry.isCertain,
    verdict: entry.verdict,
    data: entry.data ?? null,
    size: entry.size ?? null,
    newSize: entry.newSize ?? null,
    by: entry.by ?? null,
    setting: setting ? { text: setting.text, ...placeJson(setting.place, nameOf) } : null,
    ...placeJson(entry.place, nameOf),
    reasons: entry.reasons,
    route: routes.get(entry.route) ?? null,
    acknowledgeAs: entry.acknowledgeAs ?? null,
  };
}

export function planJson(plan: Plan, nameOf: FileNamer): object {
  const entries = troubleFirst(plan.entries);
  // Many objects may share one long route.
  const routes = [...new Set(entries.flatMap(({ route }) => route ?? []))];
  const indexes = new Map(routes.map((route, index) => [route, index]));
  return {
    baseline: plan.baseline,
    passes: !isStopped(plan),
    totals: totalsOf(plan.entries).map(({ action, count, size }) => ({ outcome: action, count, size: size ?? null })),
    objects: entries.map((entry) => entryJson(entry, indexes, nameOf)),
    routes,
    notJudged: plan.gaps.map(({ place, text }) => ({ ...placeJson(place, nameOf), reason: text })),
  };
}

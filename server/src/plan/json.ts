// A plan for programs. Keys may be added, and none is taken away.
import type { FileNamer } from './outline';
import { isStopped, totalsOf, troubleFirst, type Plan, type PlanEntry, type PlanPlace } from './plan';

const placeJson = (place: PlanPlace | undefined, nameOf: FileNamer): object => ({
  file: place ? nameOf(place.uri) : null,
  line: place?.line ?? null,
  inBaseline: place?.isInBaseline === true,
});

function entryJson(entry: PlanEntry, nameOf: FileNamer): object {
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
    route: entry.route ?? null,
    acknowledgeAs: entry.acknowledgeAs ?? null,
  };
}

export function planJson(plan: Plan, nameOf: FileNamer): object {
  return {
    baseline: plan.baseline,
    passes: !isStopped(plan),
    totals: totalsOf(plan.entries).map(({ action, count, size }) => ({ outcome: action, count, size: size ?? null })),
    objects: troubleFirst(plan.entries).map((entry) => entryJson(entry, nameOf)),
    notJudged: plan.gaps.map(({ place, text }) => ({ ...placeJson(place, nameOf), reason: text })),
  };
}

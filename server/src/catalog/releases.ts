/** The minor number of a Kubernetes 1.x release. */
export type Release = number;

export const OLDEST_RELEASE: Release = 17;
export const NEWEST_RELEASE: Release = 37;

/** Both ends are included. `until` is Infinity for what no release has removed. */
export interface Lifetime {
  readonly since: Release;
  readonly until: Release;
}

export function existsIn(lifetime: Lifetime, release: Release): boolean {
  return lifetime.since <= release && release <= lifetime.until;
}

export function releaseName(release: Release): string {
  return `1.${release}`;
}

/** Reads `1.34`, also as `v1.34.3`. Undefined for anything but a supported release. */
export function parseRelease(text: string): Release | undefined {
  const release = Number(/^v?1\.(\d\d)(?:\.\d+(?:[-+][\w.+-]+)?)?$/.exec(text.trim())?.[1]);
  return release >= OLDEST_RELEASE && release <= NEWEST_RELEASE ? release : undefined;
}

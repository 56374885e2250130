// kind and apiVersion: whether the release serves this object at all.
import { existsIn, releaseName, type Release } from '../../catalog/releases';
import { KINDS, preferredVersion, type KindSpec, type VersionSpec } from '../../catalog/structure';
import type { Check, Fix, Rule } from '../rule';
import { quoted } from '../../text/wording';
import { missingField } from './codes';
import { Validator } from './validator';

const unknownKind: Rule = {
  code: 'unknown-kind',
  severity: 'error',
  summary: 'The kind looks like a misspelt storage kind.',
  description:
    "A kind must be spelt exactly, capitals included; kubectl's short names do not work in a manifest. Kinds of other API groups are left alone.",
};

const unknownVersion: Rule = {
  code: 'unknown-api-version',
  severity: 'error',
  summary: 'No release has this kind under this apiVersion.',
  description:
    'Claims and volumes are in `v1`, snapshots in `snapshot.storage.k8s.io/v1`, group snapshots in `groupsnapshot.storage.k8s.io/v1`, and the other storage kinds in `storage.k8s.io/v1`.',
};

const unavailableVersion: Rule = {
  code: 'unavailable-api-version',
  severity: 'error',
  dependsOnRelease: true,
  summary: 'The targeted release does not serve this apiVersion.',
  description:
    'It was removed, or has not arrived yet. If your cluster runs another release, set `kubestow.kubernetesVersion` or `--kubernetes-version`.',
};

const deprecatedVersion: Rule = {
  code: 'deprecated-api-version',
  severity: 'warning',
  dependsOnRelease: true,
  summary: 'A stable apiVersion has replaced this one.',
  description:
    'The targeted release still serves it, and a later one does not. The fields are the same, so only the `apiVersion` line changes.',
};

const optionalVersion: Rule = {
  code: 'api-version-off-by-default',
  severity: 'info',
  dependsOnRelease: true,
  summary: 'This apiVersion is served only where it is switched on.',
  description:
    "Alpha versions, and newer beta versions, need the API server's `--runtime-config` flag, which most managed clusters do not offer.",
};

// This matches `storage.k8s.io/v1alpha1`, which a release older than those in the catalog may have served.
const PRERELEASE_VERSION = /^[\w.]+\/v\d(?:alpha|beta)\d$/;

function whyUnavailable(kind: KindSpec, version: VersionSpec, release: Release): string | undefined {
  const subject = `${version.apiVersion} ${kind.name}`;
  if (release < version.since)
    return `${subject} arrives in Kubernetes ${releaseName(version.since)}, and the target is ${releaseName(release)}.`;
  if (!existsIn(version, release)) {
    return `${subject} was removed ${kind.custom ? 'from the snapshot CRDs that go with' : 'in'} Kubernetes ${releaseName(version.until + 1)}.`;
  }
  return release >= (version.refusedFrom ?? Infinity)
    ? `${subject} is switched off by default, and was replaced in Kubernetes ${releaseName(version.refusedFrom ?? release)}.`
    : undefined;
}

function checkVersion(kind: KindSpec, validator: Validator): void {
  const { object, release, report } = validator;
  const at = object.root.get('apiVersion');
  const preferred = preferredVersion(kind, release);
  if (at.empty && !object.kindImplied) validator.required(at, '', preferred?.apiVersion);
  if (!at.string) return;

  // An empty group may be written out.
  const version = kind.versions.find(({ apiVersion }) => apiVersion === at.string?.replace(/^\/v1$/, 'v1'));
  const advice = preferred ? `Use ${preferred.apiVersion}.` : `Kubernetes ${releaseName(release)} has no ${kind.name}.`;
  const fixes = (): Fix[] =>
    preferred
      ? [
          validator.fromRelease(preferred.since, {
            ...validator.replacement(at, preferred.apiVersion, true),
            title: `Migrate to ${preferred.apiVersion}`,
          }),
        ]
      : [];
  if (!version)
    return report(unknownVersion, {
      at,
      message: `${quoted(at.string)} is not an apiVersion of ${kind.name}. ${advice}`,
      dependsOnRelease: PRERELEASE_VERSION.test(at.string),
      fixes,
    });

  const unavailable = whyUnavailable(kind, version, release);
  const subject = `${version.apiVersion} ${kind.name}`;
  if (unavailable) {
    report(unavailableVersion, { at, message: `${unavailable} ${advice}`, fixes });
  } else if (version.offByDefault) {
    const message = `${subject} is served only where the API server's --runtime-config switches it on.`;
    report(optionalVersion, version === preferred ? { at, message } : { at, message: `${message} ${advice}`, fixes });
  } else if (version.deprecated) {
    const message = `${subject} is deprecated. Use the newest version that your snapshot CRDs serve, such as ${preferred?.apiVersion}.`;
    report(deprecatedVersion, { at, message });
  } else if (version !== preferred && !kind.custom) {
    report(deprecatedVersion, {
      at,
      message: `${subject} is deprecated, and is removed in Kubernetes ${releaseName(version.until + 1)}. ${advice}`,
      fixes,
    });
  }
}

export const typeMeta: Check = {
  rules: [unknownKind, unknownVersion, unavailableVersion, deprecatedVersion, optionalVersion, missingField],
  run(object, context) {
    const kind = KINDS.get(object.kind.replace(/List$/, ''));
    if (!kind || object.owner) return;
    const validator = new Validator(object, context);
    const at = object.root.get('kind');
    if (!object.kindImplied) validator.required(at, `. These fields are those of a ${object.kind}`, object.kind);
    if (at.string && at.string !== object.kind) {
      const message = `Kubernetes has no kind ${quoted(at.string)}. Did you mean ${object.kind}?`;
      context.report(unknownKind, { at, message, fixes: () => [validator.replacement(at, object.kind, true)] });
    }
    checkVersion(kind, validator);
  },
};

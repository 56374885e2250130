// Reads every object, with each HelmRelease as a Release where the provider can express it.
import { isPatch } from '../../model/certainty';
import { scalar, type Member, type Value } from '../model';
import { textAt, withDefault } from '../members';
import type { PulumiOptions } from '../options';
import type { Sdk } from '../sdk';
import { ChartSources } from './chart-sources';
import { CommentPool } from './comments';
import { ConfigValues } from './config-values';
import { looksExported } from './exported';
import { describeFound, type FoundObject } from './found';
import { isHelmRelease, isObstacle, releaseInputs, type ReleaseInputs } from './helm-releases';
import { OtherValueReader } from './other-values';
import { fallbackNamespace, readResource, RELEASE, type ResourceInput } from './resource-input';
import { suspended } from './superseded';

const WHY_ARGO_IS_NEEDED = new Map([
  ['Application', 'it installs a chart, or builds files that are not here'],
  ['ApplicationSet', 'it goes on making its Applications'],
]);

const REPOSITORY_OPTIONS = { group: 'helm', version: 'v3', name: 'RepositoryOpts' };

function withSdkType(member: Member): Member {
  const { key, value } = member;
  if (key !== 'repositoryOpts' || value.kind === 'scalar') return member;
  const typed: Value = { kind: 'object', type: REPOSITORY_OPTIONS, members: value.members };
  return { ...member, value: typed };
}

function readRelease(
  found: FoundObject,
  release: ReleaseInputs,
  options: PulumiOptions,
  sdk: Sdk,
  config: ConfigValues,
): ResourceInput {
  const { object, reporter } = found;
  const { root } = object;
  const comments = root.node && new CommentPool(root.node, object.chunk, found.comments);
  const reader = new OtherValueReader(sdk, { reporter, comments, config, patch: false, strict: false });
  const written = reader.read(release.root.entries, undefined).map(withSdkType);
  const namespace = textAt(written, 'namespace');
  const fallback = namespace === undefined ? fallbackNamespace(found, options, options.import === true) : undefined;
  return {
    ...found,
    ...RELEASE,
    root,
    patch: false,
    name: textAt(written, 'name'),
    generateName: undefined,
    namespace,
    isBuiltIn: false,
    namespaced: true,
    targetNamespace: namespace ?? fallback,
    exported: looksExported(object),
    earlierNames: [],
    inputs: fallback ? withDefault(written, ['namespace'], scalar(fallback)) : written,
    commentsAbove: [...found.commentsAbove, ...(comments?.takeRest() ?? [])],
    statusComments: undefined,
  };
}

/** The HelmReleases that become Releases. Says which resources still need their controller. */
function releasesAmong(found: readonly FoundObject[], isAdopted: boolean): Map<FoundObject, ReleaseInputs> {
  const sources = new ChartSources(found);
  const releases = new Map<FoundObject, ReleaseInputs>();
  for (const each of found) {
    const { object, reporter, isSuperseded } = each;
    const cause = object.apiVersion?.startsWith('argoproj.io/') ? WHY_ARGO_IS_NEEDED.get(object.kind) : undefined;
    if (cause && !isSuperseded)
      reporter.say(
        'warning',
        object.root.keySpan,
        `${describeFound(object)} stays, so Argo CD must keep running: ${cause}.`,
      );
    if (!isHelmRelease(object) || isPatch(object)) continue;
    const release = releaseInputs(each, sources, isAdopted);
    if (isObstacle(release)) {
      const message = `${describeFound(object)} stays a HelmRelease, so Flux must keep running: ${release.cause}.`;
      reporter.say('warning', release.at.keySpan, message);
    } else releases.set(each, release);
  }
  return releases;
}

/** `sdk` is the newest. */
export function readResources(found: readonly FoundObject[], options: PulumiOptions, sdk: Sdk): ResourceInput[] {
  const config = new ConfigValues();
  const releases = releasesAmong(options.gitops === 'keep' || options.patch ? [] : found, options.import === true);
  // A HelmRelease that stays may need any of the sources.
  const needsSources = found.some((each) => isHelmRelease(each.object) && !releases.has(each));
  const spareSources = new Set(
    needsSources ? [] : [...releases.values()].flatMap(({ sources }) => sources.map(({ node }) => node)),
  );
  return found.flatMap((each) => {
    const { object, reporter } = each;
    const release = releases.get(each);
    const successors = release ? [readRelease(each, release, options, sdk, config)] : [];
    const isSuperseded = each.isSuperseded === true || release !== undefined;
    if (options.gitops === 'drop' && (isSuperseded || spareSources.has(object.root.node))) {
      reporter.say('note', object.root.keySpan, `This ${object.kind} is left out, since the program does its work.`);
      return successors;
    }
    const input = readResource({ ...each, isSuperseded }, options, sdk, config);
    if (!input) return [];
    return [...successors, isSuperseded && !input.patch ? suspended(input) : input];
  });
}

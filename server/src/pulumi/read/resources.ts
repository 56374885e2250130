// Reads every object, with each HelmRelease as a Release where the provider can express it.
import { isPatch } from '../../model/certainty';
import { scalar, type Member, type Value } from '../model';
import { textAt, withDefault } from '../members';
import { OPTION_NAMES, type PulumiOptions } from '../options';
import type { Sdk } from '../sdk';
import { ChartSources } from './chart-sources';
import { CommentPool } from './comments';
import { ConfigValues } from './config-values';
import { looksExported } from './exported';
import { labelOf, type FoundObject } from './found';
import { isHelmRelease, isObstacle, releaseInputs, type ReleaseInputs } from './helm-releases';
import { OtherValueReader } from './other-values';
import { fallbackNamespace, readResource, RELEASE, type ResourceInput } from './resource-input';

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
  const { keepGitops } = OPTION_NAMES[options.frontEnd ?? 'command'];
  reporter.say(
    'warning',
    root.keySpan,
    `${labelOf(object)} becomes Pulumi's own Release. If a stack already holds the HelmRelease, Pulumi deletes that, and Flux then uninstalls the release unless it is suspended. For such a stack, use ${keepGitops}.`,
  );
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

/** `sdk` is the newest. */
export function readResources(found: readonly FoundObject[], options: PulumiOptions, sdk: Sdk): ResourceInput[] {
  const config = new ConfigValues();
  const sources = new ChartSources(found);
  const releases = new Map<FoundObject, ReleaseInputs>();
  let needsFlux = false;
  for (const each of options.keepGitops || options.patch ? [] : found) {
    const { object, reporter } = each;
    if (object.kind === 'Application' && object.apiVersion?.startsWith('argoproj.io/')) {
      const cause = 'it installs a chart, or builds files that are not here';
      reporter.say('warning', object.root.keySpan, `${labelOf(object)} stays, so Argo CD must keep running: ${cause}.`);
    }
    if (!isHelmRelease(object) || isPatch(object)) continue;
    const release = releaseInputs(each, sources, options.import === true);
    if (isObstacle(release)) {
      needsFlux = true;
      reporter.say(
        'warning',
        release.at.keySpan,
        `${labelOf(object)} stays a HelmRelease, so Flux must keep running: ${release.cause}.`,
      );
    } else releases.set(each, release);
  }
  // A HelmRelease that stays may need any of the sources.
  const absorbed = new Set(
    needsFlux ? [] : [...releases.values()].flatMap((each) => each.sources.map(({ node }) => node)),
  );
  return found.flatMap((each) => {
    const release = releases.get(each);
    if (release) return readRelease(each, release, options, sdk, config);
    if (!absorbed.has(each.object.root.node)) return readResource(each, options, sdk, config) ?? [];
    each.reporter.say(
      'note',
      each.object.root.keySpan,
      `This ${each.object.kind} is left out: the Release names its chart itself.`,
    );
    return [];
  });
}

// Charts that Helm renders on one side of an edit only. What the table guesses cannot be compared with what Helm prints.
import type { Build } from '../derive/builds/build';
import { valuesOf } from '../derive/declarations/releases';
import type { BuiltRelease } from '../derive/helm/built-release';
import { chartOfTemplate } from '../derive/helm/project-charts';
import { textAt } from '../derive/kustomize/trees';
import type { Node } from '../syntax/nodes';
import { cached } from '../text/cached';
import { fileNameOf, folderOf, foldersAbove } from '../text/uris';
import { toolOf, type Applied } from './applied';
import { hasSameValues } from './content';
import type { Deployment } from './deployment';
import type { Matches } from './matching';
import { groupBy } from './pairing';
import type { Sides } from './sides';

export interface Unrendered {
  readonly text: string;
  /** The edit breaks the chart or changes its values. Else only the chart's own version differs. */
  readonly isRisky: boolean;
}

const releaseKeysOf = cached(
  ({ resources }: Build) => new Map(resources.map(({ node, release }) => [node as object, release])),
);

const releasesByChart = cached(({ workspace }: Deployment) =>
  groupBy(
    workspace.builds.flatMap(({ releases }) => releases),
    ({ written }) => written.folder ?? '',
  ),
);

/** The releases that print a resource, or that the table or a template as it is written stands in for. */
function releasesOf(resource: Applied, deployment: Deployment): readonly BuiltRelease[] {
  const { build, root, owner, object, chunk } = resource;
  const key = build?.releases.length && root.node ? releaseKeysOf(build).get(root.node) : undefined;
  if (build && key !== undefined) return build.releases.filter((release) => release.key === key);
  if (build && !object?.declaredBy) return [];
  if (owner) return toolOf(owner) === 'operator' ? [] : deployment.buildsOf(owner).flatMap(({ releases }) => releases);
  return [...foldersAbove(chunk.uri)].flatMap((folder) => releasesByChart(deployment).get(folder) ?? []);
}

const hasSameLayers = ({ written: { layers } }: BuiltRelease, { written: other }: BuiltRelease): boolean =>
  layers.length === other.layers.length && layers.every((layer, index) => hasSameValues(layer, other.layers[index]));

const printsDependency = ({ answer }: BuiltRelease, name: string): boolean =>
  answer?.state === 'rendered' && answer.documents.some(({ source }) => source.includes(`/charts/${name}/`));

// {{ Secret values: values.yaml.persistence.size }}
const ABOUT_STORAGE = /(?:size|storage|class|persist|volume|claim|accessMode|nameOverride|replica)/i;

/** The values about storage that come from Secrets, by the text that stands in for each. */
function storageSecretsOf({ written: { layers } }: BuiltRelease): Map<string, Node> {
  const secrets = new Map<string, Node>();
  const visit = (node: Node | undefined): void => {
    if (node?.type === 'list') node.items.forEach(visit);
    else if (node?.type === 'map') for (const { value } of node.entries) visit(value);
    else if (node?.origin?.secret && ABOUT_STORAGE.test(`${node.source} ${node.origin.path}`))
      secrets.set(node.source, node);
  };
  layers.forEach(visit);
  return secrets;
}

/** Helm is never given a Secret's values, so what it prints does not show that one has changed. */
function changedSecret(was: BuiltRelease, now: BuiltRelease): string | undefined {
  const old = storageSecretsOf(was);
  return [...storageSecretsOf(now)].find(([text, node]) => old.has(text) && !hasSameValues(old.get(text), node))?.[0];
}

function differenceOf(was: BuiltRelease, now: BuiltRelease): Unrendered | undefined {
  if (was === now) return undefined;
  const cannot = 'so its objects cannot be compared';
  if (now.state === 'failed' && was.state !== 'failed')
    return { text: `${now.label} no longer renders, ${cannot}: ${now.reason}.`, isRisky: true };
  const isRisky = was.state !== 'failed' && !hasSameLayers(was, now);
  if (was.state === 'rendered' && now.state !== 'rendered')
    return { text: `${now.label} is rendered only for the baseline, ${cannot}: ${now.reason}.`, isRisky };
  if (was.state !== 'rendered' && now.state === 'rendered')
    return { text: `${now.label} is not rendered for the baseline, ${cannot}: ${was.reason}.`, isRisky };
  const secret = now.state === 'rendered' ? changedSecret(was, now) : undefined;
  if (secret !== undefined)
    return { text: `The value ${secret} of ${now.label} changes. Helm is not given it, ${cannot}.`, isRisky: true };
  // A dependency that the edit adds or drops is not at hand on one side either, but it is not printed on the other.
  const lacksPrinted = (one: BuiltRelease, other: BuiltRelease): boolean =>
    one.missing.some((name) => !other.missing.includes(name) && printsDependency(other, name));
  return lacksPrinted(was, now) || lacksPrinted(now, was)
    ? {
        text: `A dependency of ${now.label} is at hand on one side of the edit only, ${cannot}. kubestow charts pull fetches it.`,
        isRisky,
      }
    : undefined;
}

/** Nearly every chart names its claims after the first of these values that is set. */
const NAME_OVERRIDES = ['fullnameOverride', 'nameOverride'];

/** For the objects of a chart that is not at hand, whose names the table cannot work out. */
function likelyRenaming(was: BuiltRelease, now: BuiltRelease): Unrendered | undefined {
  const valueIn = ({ written }: BuiltRelease, key: string): string => textAt(valuesOf(written.layers), key);
  if (now.state === 'rendered' || hasSameLayers(was, now)) return undefined;
  const key = NAME_OVERRIDES.find((one) => valueIn(was, one) !== '' || valueIn(now, one) !== '');
  if (key === undefined || valueIn(was, key) === valueIn(now, key)) return undefined;
  const text = `The ${key} of ${now.label} changes, which renames the claims of most charts. The chart is not rendered: ${now.reason}.`;
  return { text, isRisky: true };
}

/** The chart that a file is part of, unless the file only holds one environment's values. */
function chartOfFile(uri: string): string | undefined {
  const isAtTop = ['Chart.yaml', 'requirements.yaml', 'values.yaml'].includes(fileNameOf(uri));
  return isAtTop ? folderOf(uri) : chartOfTemplate(uri);
}

export const isRenderedWhole = ({ state, missing }: BuiltRelease): boolean =>
  state === 'rendered' && missing.length === 0;

function isEdited(was: BuiltRelease, now: BuiltRelease, editedCharts: ReadonlySet<string | undefined>): boolean {
  const folders = [now.written.folder, ...(now.answer?.folders ?? []).map(({ uri }) => uri)];
  const isOtherChart = was.chart !== now.chart || was.version !== now.version;
  return isOtherChart || !hasSameLayers(was, now) || folders.some((uri) => uri !== undefined && editedCharts.has(uri));
}

export class Renderings {
  /** The current releases that are not rendered whole, and whose chart or values are edited outside their owner. */
  readonly editedUnseen: BuiltRelease[] = [];
  private readonly differences = new Map<BuiltRelease, Unrendered>();
  private readonly renamings = new Map<BuiltRelease, Unrendered>();
  private readonly ofNewCharts = new Set<BuiltRelease>();

  constructor(
    private readonly sides: Sides,
    { successors }: Matches,
  ) {
    const { was, now, earlier, current } = sides;
    const editedCharts = new Set(Array.from(sides.changed, chartOfFile));
    for (const build of earlier.builds) {
      if (build.releases.length === 0) continue;
      const owner = was.ownerOf(build);
      const ownerNow = owner && successors.get(owner);
      const same = current.buildOf(build);
      const releases = (ownerNow ? now.buildsOf(ownerNow) : [same ?? []].flat()).flatMap((one) => one.releases);
      const isOwnerEdited = owner && !hasSameValues(owner.root.get('spec').node, ownerNow?.root.get('spec').node);
      for (const [index, old] of build.releases.entries()) {
        const release =
          releases.find(({ key }) => key === old.key) ??
          (releases.length === build.releases.length ? releases[index] : undefined);
        if (!release) continue;
        if (release.version !== old.version || hasSameLayers(old, release)) this.ofNewCharts.add(old);
        const renaming = likelyRenaming(old, release);
        if (renaming) this.renamings.set(old, renaming);
        const difference = differenceOf(old, release);
        if (difference) this.differences.set(old, difference).set(release, difference);
        else if (!isOwnerEdited && !isRenderedWhole(release) && isEdited(old, release, editedCharts))
          this.editedUnseen.push(release);
      }
    }
  }

  /** For a resource of the baseline, or with `isCurrent` for one of the current files. */
  of(resource: Applied, isCurrent = false): Unrendered | undefined {
    if (this.differences.size + this.renamings.size === 0) return undefined;
    const releases = releasesOf(resource, isCurrent ? this.sides.now : this.sides.was);
    const isUnnamed = resource.object !== undefined && resource.object.name === undefined;
    return releases
      .map((release) => this.differences.get(release) ?? (isUnnamed ? this.renamings.get(release) : undefined))
      .find(Boolean);
  }

  /** Whether an edit of a resource of the baseline may come from its chart, and not from values that the user wrote. */
  isEditedByChart(resource: Applied): boolean {
    return releasesOf(resource, this.sides.was).some((release) => this.ofNewCharts.has(release));
  }

  differs(release: BuiltRelease): Unrendered | undefined {
    return this.differences.get(release);
  }
}

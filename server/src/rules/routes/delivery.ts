// How an edit reaches the cluster, and how to hold back whatever would undo the steps before it.
import type { Owner } from '../../account/outcome';
import type { KubeObject } from '../../model/objects';
import { listed } from '../../text/wording';
import type { RouteStep } from './route';
import { patchSpec, targetAt } from './shell';

export interface Delivery {
  /** The sentence that follows an edit of the files which must be in the cluster before the next step. */
  readonly deployFirst: string;
  readonly suspend: readonly RouteStep[];
  /** Sends the user's own edit, while nothing is suspended. */
  readonly deploy: RouteStep;
  /** Sends the user's own edit, and resumes what was suspended. `more` is a sentence on what belongs in that edit. */
  readonly finish: (more?: string) => RouteStep[];
}

/** The last two steps of a path, such as `shop/volume.yaml`. */
const shortPath = (uri: string): string => decodeURIComponent(uri.split('/').slice(-2).join('/'));

export const fileOf = ({ root, chunk }: KubeObject): string => shortPath(root.span.origin?.chunk.uri ?? chunk.uri);

const withMore = (text: string, more: string | undefined): RouteStep => ({ text: more ? `${more} ${text}` : text });

const APPLY = 'Apply the edited manifest.';

const BY_HAND: Delivery = {
  deployFirst: 'Apply that first.',
  suspend: [],
  deploy: { text: APPLY },
  finish: (more) => [withMore(APPLY, more)],
};

const BY_COMMIT = {
  deployFirst: 'Commit that on its own, and wait until it is applied.',
  deploy: { text: 'Commit the edit.' },
};

/** Flux leaves the fields of this manager alone when it applies the resource again. */
const FLUX_MANAGER = '--field-manager=flux-client-side-apply';

/** `owners` are in order from the top down. A parent that went on would undo the suspension of its child. */
function byFlux(owners: readonly Owner[]): Delivery {
  const setSuspend = (suspend: boolean | null): string[] =>
    owners.map(({ root }) => patchSpec(targetAt(root), { suspend }, FLUX_MANAGER));
  const labels = listed(
    owners.map(({ label }) => label),
    'and',
  );
  return {
    ...BY_COMMIT,
    suspend: [{ text: `Suspend ${labels}, so that Flux does not undo the next steps.`, commands: setSuspend(true) }],
    finish: (more) => [
      withMore('Commit the edit, and wait until Flux has fetched it: flux get sources git shows the revision.', more),
      { text: 'Resume, from the top down.', commands: setSuspend(null) },
    ],
  };
}

/** A parent or an ApplicationSet would undo a change made with kubectl, so automated sync is turned off in the files. */
function byArgo(application: Owner, parent: Owner | undefined): Delivery {
  const automated = application.root.at('spec.syncPolicy.automated');
  if (!automated.node || automated.get('enabled').boolean === false) {
    const sync = `Commit the edit, and sync ${application.label}.`;
    return {
      deployFirst: 'Commit that on its own, and sync it.',
      suspend: [],
      deploy: { text: sync },
      finish: (more) => [withMore(sync, more)],
    };
  }
  const holder = parent?.tool === 'application-set' ? `the template of ${parent.label}` : application.label;
  const deployIt = parent ? BY_COMMIT.deployFirst : BY_HAND.deployFirst;
  return {
    ...BY_COMMIT,
    suspend: [
      {
        text: `Suspend automated sync, so that Argo CD does not undo the next steps: take syncPolicy.automated out of ${holder}. ${deployIt}`,
      },
    ],
    finish: (more) => [
      withMore(BY_COMMIT.deploy.text, more),
      { text: `Resume: put syncPolicy.automated back in ${holder}, in a later commit.` },
    ],
  };
}

const isOfFlux = ({ tool, root }: Owner): boolean => tool === 'flux' || root.get('kind').string === 'HelmRelease';

/** `owners` are in order from the nearest up. */
export function deliveryOf(owners: readonly Owner[]): Delivery {
  const nearest = owners.findIndex((owner) => isOfFlux(owner) || owner.tool === 'argo');
  const owner = owners[nearest];
  if (!owner) return BY_HAND;
  return owner.tool === 'argo' ? byArgo(owner, owners[nearest + 1]) : byFlux(owners.filter(isOfFlux).reverse());
}

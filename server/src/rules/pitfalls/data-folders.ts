// A database whose claim is mounted where it does not keep its data.
import { databaseImageFor, type DatabaseImage } from '../../catalog/images';
import type { Field } from '../../model/field';
import { podSpecOf, type KubeObject } from '../../model/objects';
import { ownVolumesOf, setTemplatesOf } from '../../model/pod-wiring';
import { quoted } from '../../text/wording';
import type { Check, FindingInput, Rule } from '../rule';

const dataOutsideVolume: Rule = {
  code: 'data-outside-volume',
  severity: 'warning',
  summary: "A database's claim is not mounted where its image keeps the data.",
  description:
    'The pod looks healthy, and the data is lost when its container is replaced. Back up a running database first, since correcting the mount replaces the container too. ' +
    'It knows [the common images](data-folders.md) of PostgreSQL, MySQL, MariaDB, MongoDB, Redis and Elasticsearch. ' +
    'It is information where `envFrom`, a configuration file or a tag without a version leaves the folder open.',
};

/** Matches `/backups` and `/docker-entrypoint-initdb.d`, which are plainly not meant for the database's own files. */
const OTHER_PURPOSE =
  /^\/(?:etc|tmp|run)\/|\b(?:backups?|dumps?|initdb|logs?|conf|config|certs?|tls|snapshots?|import|export|restore|plugins|modules|archive|scripts)\b/i;

/** Matches `/var/lib/pg` and `/mnt/db`, but not `/mnt/fileserver`, which may be meant for anything. */
const FOR_DATA = /^\/var\/lib\b|data|db|pg|sql|postgres|maria|mongo|redis|elastic|bitnami|storage|persist/i;

interface Mount {
  readonly at: Field;
  readonly path: string;
  /** It mounts a claim that the database could write to. */
  readonly isClaim: boolean;
}

interface DataFolder {
  readonly path: string;
  /** The variable or the option that sets it. */
  readonly setBy?: string;
}

const normalised = (path: string): string =>
  `/${path
    .split('/')
    .filter((step) => step && step !== '.')
    .join('/')}`;
const holds = (folder: string, path: string): boolean => path === folder || path.startsWith(`${folder}/`);
const isKnownList = (list: Field): boolean => list.absent || (list.node?.type === 'list' && !list.partial);
const lastStep = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

function claimVolumesOf(workload: KubeObject): Set<string | undefined> {
  const claims = ownVolumesOf(workload).filter((volume) => volume.get('persistentVolumeClaim').present);
  const names = [
    ...claims.map((volume) => volume.get('name')),
    ...setTemplatesOf(workload).map((template) => template.at('metadata.name')),
  ];
  return new Set(names.flatMap(({ string }) => string ?? []));
}

/** Undefined where a template or a patch may add a mount or decide its path. */
function mountsOf(container: Field, claims: ReadonlySet<string | undefined>): Mount[] | undefined {
  const list = container.get('volumeMounts');
  const mounts = list.items.flatMap((mount) => {
    const at = mount.get('mountPath');
    const isClaim = claims.has(mount.get('name').string) && mount.get('readOnly').boolean !== true;
    return at.string ? { at, path: normalised(at.string), isClaim } : [];
  });
  return isKnownList(list) && mounts.length === list.items.length ? mounts : undefined;
}

/** The words of `command` and `args`. Undefined if they are unknown, or start something else, such as a shell, a client or a cache. */
function argumentsOf(container: Field, { programs, otherRole }: DatabaseImage): string[] | undefined {
  const lists = [container.get('command'), container.get('args')];
  if (!lists.every(isKnownList)) return undefined;
  const words = lists.flatMap(({ items }) => items.map(({ node }) => (node?.type === 'scalar' ? node.source : '')));
  if (otherRole !== undefined && new RegExp(otherRole).test(words.join(' '))) return undefined;
  const [first = '-'] = words.filter((word) => !word.endsWith('entrypoint.sh'));
  return first.startsWith('-') || programs.includes(lastStep(first)) ? words : undefined;
}

/** Reads `--datadir=/db`, `--dbpath /db` and the two words `--dir`, `/db`. */
function optionValue(words: readonly string[], option: string): string | undefined {
  const parts = words.flatMap((word) => word.split(/[=\s]+/));
  const index = parts.lastIndexOf(option);
  return index < 0 ? undefined : (parts[index + 1] ?? '');
}

/** Undefined where the folder is set to something that cannot be known here. */
function dataFolderOf(container: Field, words: readonly string[], image: DatabaseImage): DataFolder | undefined {
  const environment = container.get('env');
  if (!isKnownList(environment) || environment.items.some((entry) => !entry.get('name').string)) return undefined;
  const fromOptions = (image.options ?? []).map((setBy) => ({ setBy, path: optionValue(words, setBy) }));
  const fromVariables = (image.variables ?? []).map((setBy) => {
    const entry = environment.items.findLast((item) => item.get('name').string === setBy);
    return { setBy, path: entry && (entry.get('value').string ?? '') };
  });
  const { setBy, path = image.dataFolder } =
    [...fromOptions, ...fromVariables].find((setting) => setting.path !== undefined) ?? {};
  return /^\/[\w./-]*$/.test(path) && !path.includes('..') ? { setBy, path: normalised(path) } : undefined;
}

/** The claim's mount that the data misses, if it misses one. */
function missedMount(mounts: readonly Mount[], folder: string, imageVolume: string | undefined): Mount | undefined {
  const [nearest] = mounts.filter(({ path }) => holds(path, folder)).sort((a, b) => b.path.length - a.path.length);
  const claims = mounts.filter(({ isClaim, path }) => isClaim && !OTHER_PURPOSE.test(path));
  if (!nearest) return claims.find(({ path }) => FOR_DATA.test(path)) ?? claims[0];
  const isCovered = imageVolume !== undefined && holds(imageVolume, folder) && !holds(imageVolume, nearest.path);
  return nearest.isClaim && isCovered ? nearest : undefined;
}

/** What may move the folder without showing here. */
function doubtAbout(container: Field, texts: readonly string[], image: DatabaseImage): string | undefined {
  const { variables: [variable] = [], configuration } = image;
  if (variable && !container.get('envFrom').empty) return `envFrom sets ${variable}`;
  const pattern = configuration === undefined ? undefined : new RegExp(configuration);
  return texts.some((text) => pattern?.test(text)) ? 'its configuration file moves the data' : undefined;
}

function findingOn(container: Field, claims: ReadonlySet<string | undefined>): FindingInput | undefined {
  const image = databaseImageFor(container.get('image').string);
  const words = image && argumentsOf(container, image);
  const mounts = words && mountsOf(container, claims);
  const folder = words && dataFolderOf(container, words, image);
  const missed = mounts && folder && missedMount(mounts, folder.path, image.imageVolume);
  if (!missed) return undefined;

  const { title, older, imageVolume = '', since } = image;
  const fitsOlder = older && !missedMount(mounts, folder.setBy ? folder.path : older.dataFolder, older.imageVolume);
  const ofVersion = fitsOlder ? `this tag is older than ${since}` : undefined;
  const unseen = folder.setBy ? undefined : doubtAbout(container, [...words, ...mounts.map(({ path }) => path)], image);
  const doubt = ofVersion ?? unseen;
  const keeps = folder.setBy
    ? `${folder.setBy} puts the data of ${title} in ${folder.path}`
    : `${title}${since ? ` since ${since}` : ''} keeps its data in ${folder.path}`;
  const isAbove = holds(missed.path, folder.path);
  const misses = isAbove
    ? `and the image declares ${imageVolume} as a volume, so containerd covers that part of the claim at ${quoted(missed.path)} with a scratch folder`
    : `which is not on the claim at ${quoted(missed.path)}`;
  const fate =
    since && !folder.setBy && missed.path === '/var/lib/postgresql/data'
      ? 'the image refuses to start, or the data is lost when the container is replaced'
      : 'the data is lost when the container is replaced';
  const target = folder.setBy && !holds(image.mountAt, folder.path) ? folder.path : image.mountAt;
  const severity = doubt ? 'info' : 'warning';
  return {
    at: missed.at,
    severity: isAbove || FOR_DATA.test(missed.path) ? severity : 'hint',
    message: `${keeps}, ${misses}. ${doubt ? `Unless ${doubt}, ` : 'So '}${fate}. Back up a running database first, then mount the claim at ${target}.`,
  };
}

export const dataFolders: Check = {
  rules: [dataOutsideVolume],
  // A Job that uses a database's image is mostly its client.
  kinds: ['Pod', 'Deployment', 'StatefulSet', 'ReplicaSet', 'DaemonSet'],
  run(workload, { report }) {
    // Only the storage of a chart's or an operator's pod is known.
    if (workload.declaredBy) return;
    const claims = claimVolumesOf(workload);
    for (const container of claims.size > 0 ? podSpecOf(workload).get('containers').items : []) {
      const finding = findingOn(container, claims);
      if (finding) report(dataOutsideVolume, finding);
    }
  },
};

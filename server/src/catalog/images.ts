// Typed access to schemas/images.json: where well-known database images keep their data.
import data from '../../../schemas/images.json';

interface ImageRow {
  readonly title: string;
  /** A pattern for the image's name, without its tag. */
  readonly image: string;
  /** The first major version that the row holds for. Of the rows for one image, the newest comes first. */
  readonly since?: number;
  /** `{major}` stands for the major version. */
  readonly dataFolder: string;
  /** Where the image's authors say to mount a volume. */
  readonly mountAt: string;
  /** The `VOLUME` of its Dockerfile. Unless a mount has exactly this path, containerd puts a scratch folder there. */
  readonly imageVolume?: string;
  /** The commands that start the database. */
  readonly programs: readonly string[];
  /** The environment variables and the options that move the data folder, each list with the strongest first. */
  readonly variables?: readonly string[];
  readonly options?: readonly string[];
  /** A pattern for an argument or a mount path that brings in a configuration file, which may move it too. */
  readonly configuration?: string;
  /** A pattern for the arguments, joined by spaces, with which it keeps nothing in the data folder. */
  readonly otherRole?: string;
  /** The repository that the row was read from. */
  readonly source: string;
}

export interface DatabaseImage extends ImageRow {
  /** The tag names no version, and older versions keep their data elsewhere. */
  readonly older?: ImageRow;
}

const ROWS = (data as readonly ImageRow[]).map((row) => ({ row, pattern: new RegExp(row.image) }));
/** Matches `docker.io/postgres:16.4-alpine@sha256:0a1b`. */
const REFERENCE = /^((?:[^/@]*\/)*[^:/@]+)(?::([^@]*))?(?:@.*)?$/;
const MAX_REFERENCE_LENGTH = 500;

export function databaseImageFor(reference: string | undefined): DatabaseImage | undefined {
  const [, name = '', tag = ''] = REFERENCE.exec(reference?.slice(0, MAX_REFERENCE_LENGTH) ?? '') ?? [];
  const rows = ROWS.filter(({ pattern }) => pattern.test(name)).map(({ row }) => row);
  const major = Number.parseInt(tag, 10);
  const hasVersion = !Number.isNaN(major);
  const row = rows.find(({ since = 0 }) => !hasVersion || major >= since);
  if (!row) return undefined;
  const dataFolder = row.dataFolder.replace('{major}', String(hasVersion ? major : row.since));
  return { ...row, dataFolder, older: hasVersion ? undefined : rows[1] };
}

// Our own words on kinds, fields and well-known values, from schemas/docs.

export interface ValueDoc {
  /** Markdown, as are all the strings here. */
  readonly text: string;
  /** The kinds that it occurs on; all, if unset. */
  readonly kinds?: readonly string[];
}

/** `setBy`, `onChange` and `link` also hold for everything below a field that does not give its own. */
export interface Doc extends ValueDoc {
  readonly setBy?: string;
  /** What holds where it is not written. Where the server stores a default (kinds.json), a clause to follow that. */
  readonly whenUnset?: string;
  /** What comes of changing it. Whether it may change is in kinds.json. */
  readonly onChange?: string;
  readonly link?: string;
  /** Kubernetes fills it in, so it has no place in a manifest that is applied. */
  readonly generated?: boolean;
  readonly deprecated?: string;
  readonly values: ReadonlyMap<string, ValueDoc>;
  /** The well-known keys of a map. */
  readonly keys: ReadonlyMap<string, Doc>;
}

interface DocData extends Partial<Omit<Doc, 'values' | 'keys'>> {
  /** The entry that supplies whatever this one leaves out. */
  readonly like?: string;
  /** Or the entry that has them. */
  readonly values?: string | Record<string, string | ValueDoc>;
  readonly keys?: Record<string, string | DocData>;
}
type DocFile = Record<string, string | DocData>;

/* eslint-disable @typescript-eslint/no-require-imports -- unlike an import, this stays off the start-up path */
const readFiles = (): DocFile[] =>
  [
    require('../../../schemas/docs/attachment.json'),
    require('../../../schemas/docs/claim.json'),
    require('../../../schemas/docs/classes.json'),
    require('../../../schemas/docs/drivers.json'),
    require('../../../schemas/docs/metadata.json'),
    require('../../../schemas/docs/selectors.json'),
    require('../../../schemas/docs/snapshots.json'),
    require('../../../schemas/docs/volume.json'),
    require('../../../schemas/docs/volume-sources.json'),
  ] as DocFile[];
/* eslint-enable @typescript-eslint/no-require-imports */

function load(): Map<string, Doc> {
  const written = new Map(readFiles().flatMap((file) => Object.entries(file)));
  const expand = (entry: string | DocData | undefined): DocData =>
    typeof entry === 'string' ? { text: entry } : { ...(entry?.like && expand(written.get(entry.like))), ...entry };
  const build = (entry: string | DocData | undefined): Doc => {
    const { text = '', values = {}, keys = {}, ...facts } = expand(entry);
    return {
      ...facts,
      text,
      values:
        typeof values === 'string'
          ? build(written.get(values)).values
          : new Map(
              Object.entries(values).map(([value, doc]) => [value, typeof doc === 'string' ? { text: doc } : doc]),
            ),
      keys: new Map(Object.entries(keys).map(([key, doc]) => [key, build(doc)])),
    };
  };
  return new Map([...written].map(([id, entry]) => [id, build(entry)]));
}

let loaded: ReadonlyMap<string, Doc> | undefined;

/** By `Kind`, by `Type.field`, or by `Type.field.inner` for what a shared type's field means in one place. */
export function allDocs(): ReadonlyMap<string, Doc> {
  return (loaded ??= load());
}

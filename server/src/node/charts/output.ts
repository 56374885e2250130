// What `helm template` prints, cut into documents.
import { plainValueOf } from '../../service';
import { leavesOf, valueAt, type Leaf } from './values';

export interface Document {
  readonly source: string;
  readonly text: string;
  readonly kind: string;
  /** The same in two runs that differ only in names and sizes. */
  readonly id: string;
  /** Its fields that bear on storage. */
  readonly fields: readonly Leaf[];
}

const STORAGE_KIND = /^(?:PersistentVolume(?:Claim)?|StorageClass|Volume\w+|CSIDriver|Namespace)$/;
const OPAQUE_KIND = /^(?:Secret|ConfigMap|CustomResourceDefinition|(?:Cluster)?Role)$/;
const STORAGE_WORD = /storage|volumeClaim|persisten|kind: *["']?(?:Volume|Namespace|CSIDriver)/i;
/** Paths such as `spec.volumeClaimTemplates.0.spec.accessModes.0`, `spec.replicas` and `metadata.name`. */
const STORAGE_FIELD =
  /storage|claim|persisten|^metadata\.name(?:space)?$|^spec\.(?:replicas|instances|strategy\.type)$/i;

function fieldsOf(kind: string, text: string): Leaf[] {
  if (OPAQUE_KIND.test(kind) || !STORAGE_WORD.test(text)) return [];
  return [...leavesOf(plainValueOf(text))].filter(({ steps }) => {
    const isFixed = steps.includes('labels') || ['kind', 'apiVersion'].includes(String(steps.at(-1)));
    return !isFixed && (STORAGE_KIND.test(kind) || STORAGE_FIELD.test(steps.join('.')));
  });
}

export function documentsIn(output: string): Document[] {
  const counts = new Map<string, number>();
  let source = '';
  return output.split(/^---[ \t]*\r?\n/m).flatMap((part) => {
    // Each starts with a line such as `# Source: wiki/templates/claim.yaml`.
    source = /^# Source: (.*)/.exec(part)?.[1] ?? source;
    const text = part.replace(/^# Source: .*\r?\n/, '');
    if (!/^[ \t]*[^#\s]/m.test(text)) return [];
    const kind = /^kind: *["']?(\w+)/m.exec(text)?.[1] ?? String(valueAt(plainValueOf(text), ['kind']));
    const count = (counts.get(`${source} ${kind}`) ?? 0) + 1;
    counts.set(`${source} ${kind}`, count);
    return { source, text, kind, id: `${source} ${kind} ${count}`, fields: fieldsOf(kind, text) };
  });
}

/** A document's text, and for a Secret also its data, decoded. */
export function readableTextOf({ kind, text }: Document): string {
  const data = kind === 'Secret' ? [...leavesOf(valueAt(plainValueOf(text), ['data']))] : [];
  return [text, ...data.map(({ value }) => Buffer.from(String(value), 'base64').toString())].join('\n');
}

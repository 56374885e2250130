// An object to convert, and where it comes from.
import type { BuildOwner } from '../../derive/builds/build';
import type { KubeObject } from '../../model/objects';
import { quoted } from '../../text/wording';
import type { FileView } from '../../workspace/view';
import type { Reporter } from '../log';
import type { Comment } from './comments';

export interface EarlierName {
  readonly name: string;
  readonly namespace: string | undefined;
}

export interface FoundObject {
  readonly object: KubeObject;
  /** The file that defines it. */
  readonly file: FileView;
  readonly reporter: Reporter;
  /** Those in its own text. */
  readonly comments: readonly Comment[];
  /** From documents that hold nothing else, such as a file's heading. */
  readonly commentsAbove: string[];
  readonly commentsBelow: string[];
  /** The Flux Kustomization or Argo CD Application that builds it. */
  readonly deployer?: BuildOwner;
  /** What it is called before the last steps of its build, the latest first. */
  readonly earlierNames: readonly EarlierName[];
}

const plainly = (text: string): string => (/^[\w./:-]{1,253}$/.test(text) ? text : quoted(text));

/** Such as `Deployment db/web`. */
export function labelOf({ kind, name, namespace }: Pick<KubeObject, 'kind' | 'name' | 'namespace'>): string {
  return name ? `${plainly(kind)} ${plainly(namespace ? `${namespace}/${name}` : name)}` : plainly(kind);
}

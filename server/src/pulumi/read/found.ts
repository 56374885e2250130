// An object to convert, and where it comes from.
import type { BuildOwner } from '../../derive/builds/build';
import type { KubeObject } from '../../model/objects';
import type { Span } from '../../syntax/nodes';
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
  /** What it is called before the last steps of its build. The first is its name where Flux and Argo CD play no part. */
  readonly earlierNames: readonly EarlierName[];
  /** It is a Kustomization, an Application or a HelmRelease, and the program holds what it deploys. */
  readonly isSuperseded?: boolean;
  /** For such a resource that is read as written: the namespace that the build around it gives it. */
  readonly deployedNamespace?: string;
}

/** The same for an object as it is written and in every build. One kustomization may generate several objects. */
export const placeOf = (chunk: { uri: string; text: string }, node: Span | undefined): string =>
  `${chunk.uri} ${node?.start} ${chunk.text}`;

const plainly = (text: string): string => (/^[\w./:-]{1,253}$/.test(text) ? text : quoted(text));

/** Such as `Deployment db/web`. */
export function describeFound({ kind, name, namespace }: Pick<KubeObject, 'kind' | 'name' | 'namespace'>): string {
  return name ? `${plainly(kind)} ${plainly(namespace ? `${namespace}/${name}` : name)}` : plainly(kind);
}

import type { Release } from '../catalog/releases';
import type { Manifest } from '../manifest/manifest';
import type { Neighbours } from './neighbours';
import type { Workspace } from './workspace';

/** One file as a feature sees it, for the length of one request. */
export interface FileView {
  readonly uri: string;
  readonly manifest: Manifest;
  readonly release: Release;
  readonly neighbours: Neighbours;
  readonly workspace: Workspace;
}

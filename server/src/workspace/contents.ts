// What the workspace takes from a file on disk, read in one go or handed over in parts.
import { Manifest } from '../manifest/manifest';
import { Assembler, partsOf, type Part } from '../manifest/parts';
import { locate } from './indexed-file';
import { isKustomization, readKustomization, type Kustomization } from './kustomization';

export interface Contents {
  readonly manifest: Manifest;
  readonly kustomization: Kustomization | undefined;
}

export type ContentsPart = Part | { readonly kustomization: Kustomization | undefined };

export function kustomizationIn(uri: string, text: string): Kustomization | undefined {
  const { path, onDisk } = locate(uri);
  return onDisk && isKustomization(path) ? readKustomization(path, text) : undefined;
}

export function readContents(uri: string, text: string, patch: boolean): Contents {
  return { manifest: new Manifest(text, { patch }), kustomization: kustomizationIn(uri, text) };
}

/** `readContents` as small pieces of plain data, for another thread's `ContentsAssembler`. */
export function* contentsInParts(uri: string, text: string, patch: boolean): Generator<ContentsPart> {
  yield { kustomization: kustomizationIn(uri, text) };
  yield* partsOf(text, { patch });
}

export class ContentsAssembler {
  private readonly assembler = new Assembler();
  private kustomization: Kustomization | undefined;

  /** Pauses often. */
  *add(parts: readonly ContentsPart[]): Generator<void> {
    for (const part of parts) {
      if ('kustomization' in part) this.kustomization = part.kustomization;
      else yield* this.assembler.add(part);
    }
  }

  *finish(patch: boolean): Generator<void, Contents> {
    return { manifest: yield* this.assembler.finish({ patch }), kustomization: this.kustomization };
  }
}

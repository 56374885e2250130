// What a caller of the converter gives and gets.
import type { Range } from 'vscode-languageserver-types';

export const PULUMI_LANGUAGES = ['typescript', 'python', 'go', 'kotlin', 'java', 'csharp', 'yaml'] as const;
export type PulumiLanguage = (typeof PULUMI_LANGUAGES)[number];

export interface PulumiOptions {
  readonly language: PulumiLanguage;
  /** The major version of the pulumi-kubernetes SDK. Default: 4. */
  readonly sdk?: 3 | 4;
  /** Every object becomes a Patch resource. */
  readonly patch?: boolean;
  /** Adopt objects that exist, rather than create them. */
  readonly import?: boolean;
  /** Protect claims and volumes from deletion. Default: true. */
  readonly protect?: boolean;
  /** Any text; what a project's name cannot hold is replaced. */
  readonly projectName?: string;
}

export interface PulumiSource {
  /** What messages call the file. */
  readonly name: string;
  readonly text: string;
  /** Convert only the objects that one of these touches. */
  readonly selections?: readonly Range[];
  /** A kustomization lists the file as a patch. */
  readonly patch?: boolean;
  /** It was found in a folder, not named, so its faults matter only if it holds storage. */
  readonly found?: boolean;
}

export interface PulumiMessage {
  readonly severity: 'error' | 'warning' | 'note';
  readonly message: string;
  /** Unset for what concerns the input as a whole. */
  readonly place?: { readonly source: string; readonly range: Range };
}

export interface ProjectFile {
  /** Relative to the project, with forward slashes. */
  readonly path: string;
  readonly text: string;
}

export type PulumiConversion =
  | {
      readonly ok: true;
      readonly program: ProjectFile;
      /** All that a project needs, the program included. */
      readonly project: readonly ProjectFile[];
      /** The commands that take a new project to its first preview. */
      readonly nextSteps: readonly string[];
      readonly resourceCount: number;
      /** Some object came out of a cluster and is not adopted, so importing is worth offering. */
      readonly importable: boolean;
      readonly messages: readonly PulumiMessage[];
    }
  | { readonly ok: false; readonly messages: readonly PulumiMessage[] };

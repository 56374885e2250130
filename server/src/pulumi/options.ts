// What a caller of the converter gives and gets.
import type { Range } from 'vscode-languageserver-types';
import type { FileView } from '../workspace/view';

export const PULUMI_LANGUAGES = ['typescript', 'python', 'go', 'kotlin', 'java', 'csharp', 'yaml'] as const;
export type PulumiLanguage = (typeof PULUMI_LANGUAGES)[number];

export const GITOPS_CHOICES = ['suspend', 'drop', 'keep'] as const;

export const OPTION_NAMES = {
  command: {
    all: '--all',
    namespace: '--namespace',
    duplicates: 'pass --duplicates first or --duplicates last',
    chooseBuild: 'Choose with --build',
    dropGitops: 'convert with --gitops drop',
  },
  editor: {
    all: 'the setting kubestow.pulumi.all',
    namespace: 'the setting kubestow.pulumi.namespace',
    duplicates: 'keep the first or the last of each',
    chooseBuild: 'Choose',
    dropGitops: 'set kubestow.pulumi.gitops to drop',
  },
} as const;

export interface PulumiOptions {
  readonly language: PulumiLanguage;
  /** The major version of the pulumi-kubernetes SDK. Default: 4. */
  readonly sdk?: 3 | 4;
  /** Every object becomes a Patch resource. */
  readonly patch?: boolean;
  /** Adopt objects that exist, rather than create them. */
  readonly import?: boolean;
  /** Protect what holds data from deletion. Default: true. */
  readonly protect?: boolean;
  /** Convert every kind, not only storage. */
  readonly all?: boolean;
  /** For the namespaced objects that name none. */
  readonly namespace?: string;
  /** Which to keep of several objects with one name. Default: none, and conversion stops. */
  readonly duplicates?: 'first' | 'last';
  /** Convert only these builds of Flux or Argo CD, by the names of `DeploymentChoice`. Default: all, unless they share files. */
  readonly builds?: readonly string[];
  /**
   * What becomes of a Kustomization, an Application or a HelmRelease. Under `suspend`, the default, and `drop`, the
   * program holds what it deploys. Under `keep` it is converted as it is.
   */
  readonly gitops?: (typeof GITOPS_CHOICES)[number];
  /** Decides what messages call the options. Default: the command. */
  readonly frontEnd?: keyof typeof OPTION_NAMES;
  /** Any text; what a project's name cannot hold is replaced. */
  readonly projectName?: string;
}

export interface PulumiSource {
  /** What messages call the file. */
  readonly name: string;
  readonly file: FileView;
  /** Convert only the objects that one of these touches. */
  readonly selections?: readonly Range[];
  /** It was found in a folder, not named, so its faults matter only if it holds storage. */
  readonly found?: boolean;
}

/** All of one snapshot. */
export interface PulumiInput {
  readonly sources: readonly PulumiSource[];
  /** The URIs of the folders that were named. Their files are among the sources. */
  readonly folders?: readonly string[];
}

export interface PulumiMessage {
  readonly severity: 'error' | 'warning' | 'note';
  readonly message: string;
  /** What the message asks the user to run, for a POSIX shell. */
  readonly commands?: readonly string[];
  /** Unset for what concerns the input as a whole. */
  readonly place?: { readonly source: string; readonly uri: string; readonly range: Range };
}

export interface DeploymentChoice {
  /** For the option `builds`. */
  readonly name: string;
  readonly label: string;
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
      /** The objects that are left out since no selection touches them. */
      readonly unselectedCount: number;
      /** Some object came out of a cluster, or is deployed to one, and is not adopted, so importing is worth offering. */
      readonly importable: boolean;
      readonly messages: readonly PulumiMessage[];
    }
  | {
      readonly ok: false;
      readonly messages: readonly PulumiMessage[];
      /** Objects share a name, so the option `duplicates` would help. */
      readonly hasClash?: boolean;
      /** Several builds deploy the files, so the option `builds` has to choose. */
      readonly buildChoices?: readonly DeploymentChoice[];
    };

/** A file or folder that the user has chosen in the editor. */
export interface ConvertInput extends Pick<PulumiSource, 'name' | 'selections'> {
  readonly uri: string;
  readonly isFolder?: boolean;
}

/** Of the request `kubestow/convertToPulumi`. */
export interface ConvertParams {
  readonly inputs: readonly ConvertInput[];
  readonly options: PulumiOptions;
}

export type ConvertResult = PulumiConversion & {
  /** Each of the messages as a line of a log. */
  readonly log: readonly string[];
  /** Where the first error is. */
  readonly fault?: { readonly uri: string; readonly range: Range };
};

// Findings about the paths that a file names, and about a kustomization that kustomize cannot read.
import type { Rule } from '../rule';

export const outsideRepository: Rule = {
  code: 'outside-repository',
  severity: 'warning',
  summary: 'A path or a symbolic link leads outside the repository, so it is not read.',
  description:
    'A repository must not make Kubestow read or write other files of the machine, nor those in `.git`. Where there is no repository, the limit is the workspace folders, or the working directory and the paths that you name. Move the file inside, or name a folder that holds both.',
};

export const missingResource: Rule = {
  code: 'missing-resource',
  severity: 'warning',
  summary: 'A kustomization lists a file or folder that is not there.',
  description:
    'kustomize stops, so nothing of the build is applied. If git ignores the path, a script may make it, and this is information. So it is in an archive or a folder of templates that nothing applies.',
};

export const remoteBase: Rule = {
  code: 'remote-base',
  severity: 'info',
  summary: 'A kustomization lists a remote base, which is not read.',
  description:
    'Kubestow works offline, so the storage in that base is not checked, listed or compared. To check it, pipe the output of `kustomize build` into `kubestow check -`.',
};

export const invalidKustomization: Rule = {
  code: 'invalid-kustomization',
  severity: 'error',
  summary: 'kustomize cannot read a kustomization.',
  description:
    'It is not valid YAML, has a field that kustomize does not know, or has a value of the wrong type. Nothing of the build is applied, and edits of it cannot be judged. Flux drops an unknown field in the folder that it builds, so there that is a warning.',
};

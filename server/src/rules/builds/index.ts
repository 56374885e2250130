// What a build itself finds wrong. The builds report these by code.
import type { Rule, RuleGroup } from '../rule';
import { invalidKustomization, missingResource, outsideRepository, remoteBase } from './paths';

const rules: readonly Rule[] = [
  invalidKustomization,
  missingResource,
  remoteBase,
  outsideRepository,
  {
    code: 'patch-matches-nothing',
    severity: 'warning',
    summary: 'A patch about storage matches no resource in any build.',
    description:
      'kustomize skips a patch whose `target` matches nothing, and says nothing, so the resource is applied as its base has it. `group` and `version` are separate fields, and a name is matched as it stands at that step. A merge patch with no `target` stops the build instead, which is an error.',
  },
  {
    code: 'claim-templates-replaced',
    severity: 'warning',
    summary: "A merge patch replaces a StatefulSet's whole `volumeClaimTemplates`.",
    description:
      'That list has no merge key, so the list in the patch takes the place of the one in the base. A patch that gives only the size drops the access modes, the class and the other templates. Repeat every template in full, or change the one value with a JSON patch. Where the result is still a valid claim, this is a hint.',
  },
  {
    code: 'defined-twice',
    severity: 'error',
    summary: 'A build has two resources of one kind, namespace and name.',
    description:
      'kustomize refuses to build it. To change a resource of a base, list the file under `patches`, not `resources`. Where the two meet only after Flux has substituted variables, or in a plain folder of Argo CD, one of them is applied, and this is a warning.',
  },
  {
    code: 'build-fails',
    severity: 'error',
    summary: 'kustomize or Flux stops at a patch, a replacement or a variable about storage.',
    description:
      'The whole build stops, so nothing of it is applied. A JSON patch needs every map on its `path` to exist, a merge patch cannot change a list into a map, and a replacement creates a field only with `options.create`. Where Flux substitutes variables, a CSI template such as `${pvc.name}` must be written `$${pvc.name}`.',
  },
  {
    code: 'unset-variable',
    severity: 'warning',
    summary: 'A size, a class, an access mode or a name uses a variable that has no value and no default.',
    description:
      'Flux stops the build, or before 2.9 puts an empty string in its place. A Kustomization with no variables at all substitutes nothing, not even defaults. This is reported only where all the variables are in the files: a `substituteFrom` source that is only in the cluster may set any.',
  },
  {
    code: 'unread-variable',
    severity: 'hint',
    summary: 'Nothing reads a variable of `postBuild.substitute`, while one about storage is not set.',
    description:
      'The name may be misspelt, or left over from another component. Flux then uses the default, or an empty string, so a claim may get another size or class than was meant.',
  },
  {
    code: 'build-not-followed',
    severity: 'info',
    summary: 'A step of a build cannot be followed, so some values are not checked.',
    description:
      'A plugin or a patch file that is not in the project may change any value of the resources that it is applied to. Those values count as unknown. To check them, pipe the output of `kustomize build` into `kubestow check -`.',
  },
];

export const buildRules: RuleGroup = { title: 'Kustomize, Flux and Argo CD', checks: [], rules };

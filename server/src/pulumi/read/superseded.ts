// A stack may hold the Kustomization, Application or HelmRelease whose objects the program now declares. Pulumi would
// delete a resource that the program lacks, and its controller then the claims. So it stays, but no longer acts.
import { SKIP_RECONCILE } from '../claim-makers';
import { withValue } from '../members';
import { scalar } from '../model';
import type { ResourceInput } from './resource-input';

export function suspended(input: ResourceInput): ResourceInput {
  const inputs =
    input.kind === 'Application'
      ? withValue(input.inputs, ['metadata', 'annotations', SKIP_RECONCILE], scalar('true'))
      : withValue(input.inputs, ['spec', 'suspend'], scalar(true));
  const comment = 'This is suspended, since the program holds what it deploys.';
  return { ...input, inputs, commentsAbove: [...input.commentsAbove, comment] };
}

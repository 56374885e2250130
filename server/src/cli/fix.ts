// check --fix
import { causeOf } from '../node/disk';
import { fixAll, type Release, type Service } from '../service';
import type { Input } from './inputs';
import { Progress } from './progress';

/** Applies the safe fixes, on disk and in `service`. */
export async function fixFiles(
  service: Service,
  inputs: readonly Input[],
  release: Release | undefined,
): Promise<{ fixed: number; failures: string[] }> {
  const { replaceText } = await import('../node/replace-text');
  const progress = new Progress();
  const failures: string[] = [];
  let fixed = 0;
  for (const [
    index,
    {
      name,
      text,
      file: { uri },
    },
  ] of inputs.entries()) {
    progress.show('Fixing', index, inputs.length);
    try {
      const after = fixAll(service.view(uri, release));
      if (after === text) continue;
      await replaceText(name, text, after);
      service.apply([{ uri, text: after }]);
      fixed++;
    } catch (error) {
      failures.push(`Cannot fix ${name}: ${causeOf(error)}.`);
    }
  }
  progress.clear();
  return { fixed, failures };
}

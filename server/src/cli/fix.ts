// check --fix
import { causeOf, pathOfUri } from '../node/disk';
import { fixFiles, type Release, type Service } from '../service';
import type { Input } from './inputs';
import { TerminalProgress } from './progress';

/** Applies the safe fixes, on disk and in `service`. */
export async function fixInputs(
  service: Service,
  inputs: readonly Input[],
  release: Release | undefined,
): Promise<{ fixed: number; failures: string[] }> {
  const { replaceText, whyNotReplaceable } = await import('../node/replace-text');
  const textsFor = (some: readonly Input[]): Map<string, string> =>
    fixFiles(some.map(({ file }) => service.view(file.uri, release)));
  const failures: string[] = [];

  // Fixes are proven together, and one may rest on another. So those that cannot be written are left out of the proof.
  let texts = textsFor(inputs);
  const writable: Input[] = [];
  for (const input of inputs) {
    const { name, text, file } = input;
    const cause = texts.has(file.uri) ? await whyNotReplaceable(pathOfUri(file.uri), text) : undefined;
    if (cause === undefined) writable.push(input);
    else failures.push(`Cannot fix ${name}: ${cause}.`);
  }
  if (failures.length > 0) texts = textsFor(writable);

  const progress = new TerminalProgress();
  const written: { uri: string; text: string }[] = [];
  for (const [index, { name, text: before, file }] of writable.entries()) {
    progress.show('Fixing', index, writable.length);
    const text = texts.get(file.uri);
    if (text === undefined) continue;
    try {
      await replaceText(pathOfUri(file.uri), before, text);
      written.push({ uri: file.uri, text });
    } catch (error) {
      failures.push(`Cannot fix ${name}: ${causeOf(error)}.`);
    }
  }
  progress.clear();
  service.apply(written);
  return { fixed: written.length, failures };
}

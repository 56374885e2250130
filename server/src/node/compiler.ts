import { setFlagsFromString } from 'node:v8';

/**
 * The rules are many small functions, which Node 20 optimises sooner and more deeply than a run of seconds repays.
 * Later versions have a cheaper compiler for such code, and other flags.
 */
export function tuneCompiler(): void {
  if (!process.versions.v8.startsWith('11.3.')) return;
  setFlagsFromString('--interrupt-budget=400000 --max-inlined-bytecode-size-cumulative=150');
}

// Compiles each language's programs, runs them under mocks, and compares what they register with the manifests.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { csharp } from './languages/csharp';
import { go, yaml } from './languages/go';
import { java } from './languages/java';
import { kotlin } from './languages/kotlin';
import { python } from './languages/python';
import { typescript } from './languages/typescript';
import { corpus, programsIn } from './support/batches';
import { assertRegistered } from './support/expected';
import { writeFiles } from './support/programs';

// The slowest come first, so that the two lanes end together.
const LANGUAGES = { go, kotlin, typescript, java, python, csharp, yaml };

describe('converted programs', { concurrency: 2 }, () => {
  for (const [language, check] of Object.entries(LANGUAGES)) {
    test(language, async (t) => {
      const root = mkdtempSync(join(tmpdir(), `kubestow-${language}-`));
      const programs = programsIn(language).map((program) => {
        const folder = join(root, program.label);
        writeFiles(folder, program.conversion.project);
        return { ...program, folder, path: join(folder, program.conversion.program.path) };
      });
      const execute = await check(programs, root);
      let count = 0;
      for (const program of programs) count += assertRegistered(program, await execute(program));
      t.diagnostic(`${language}: ${count} objects in ${programs.length} programs; ${corpus.summary}`);
      // After a failure the programs stay, to be looked at.
      rmSync(root, { recursive: true });
    });
  }
});

// Writes docs/rules.md from the rule files. A test fails when the two differ.
import { writeFileSync } from 'node:fs';
import { rulesPage } from './lib/rules-page';

writeFileSync('docs/rules.md', rulesPage());

// Against the YAML grammar that is built into VS Code, as code-server carries it.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { condaEnvironment } from '../../../scripts/lib/tools.mjs';
import { testInjection } from '../../syntaxes/cases';
import { needsWorkbench } from '../harness/workbench.mjs';

testInjection(() => {
  const folder = join(
    condaEnvironment('code-server', ['code-server=4.114.0']),
    '../share/code-server/lib/vscode/extensions/yaml/syntaxes',
  );
  return readdirSync(folder).map((name) => join(folder, name));
}, needsWorkbench);

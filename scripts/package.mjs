import { resolve } from 'node:path';
import { packVsix } from './lib/vsix.mjs';

await packVsix(resolve(process.argv[2] ?? 'kubestow.vsix'));

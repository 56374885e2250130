import { writeFileSync } from 'node:fs';
import { configurationSchema } from '../server/src/ide/help/configuration-schema';

writeFileSync('schemas/configuration.json', `${JSON.stringify(configurationSchema(), undefined, 2)}\n`);

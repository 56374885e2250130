// Cuts the full listing of the Pulumi SDKs' names down to what the converter cannot work out by rule.
import { readFileSync, writeFileSync } from 'node:fs';

const listing = JSON.parse(readFileSync(new URL('../test/data/sdk-names.json', import.meta.url), 'utf8'));

function entry({ in: versions, properties }) {
  const fields = {};
  for (const [name, { shape, required, absentIn, shapeIn }] of Object.entries(properties)) {
    fields[name] = required || absentIn || shapeIn ? { shape, required, absentIn, shapeIn } : shape;
  }
  return { in: versions, fields };
}

const section = (entries) =>
  `{\n${entries.map(([key, value]) => `    ${JSON.stringify(key)}: ${JSON.stringify(value)}`).join(',\n')}\n  }`;
const table = (entries) =>
  section(
    Object.entries(entries)
      .filter(([key]) => !key.endsWith('List'))
      .map(([key, value]) => [key, entry(value)]),
  );

writeFileSync(
  new URL('../schemas/sdk.json', import.meta.url),
  `{
  "about": "Input types of the storage kinds in the pulumi-kubernetes SDKs. Written by scripts/derive-sdk-table.mjs.",
  "resources": ${table(listing.resources)},
  "types": ${table(listing.types)}
}
`,
);

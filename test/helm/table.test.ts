// Holds the table of charts to what the real Helm printed. scripts/derive-chart-table.ts records that.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { stringify } from 'yaml';
import rows from '../../schemas/declarations-charts.json';
import { release } from '../declarations/support';
import { itemsIn } from '../inventory/support';
import { project, uriOf } from '../support/storage';
import verdicts from './table-verdicts.json';

function claimsDeclared(row, values) {
  const text = release(row.chart, stringify(values), { repository: [row.repository ?? 'charts'].flat()[0] });
  const service = project({ 'app.yaml': text });
  const sets = [...service.snapshot.objects()].filter(({ kind }) => kind === 'StatefulSet');
  return itemsIn(service, [uriOf('app.yaml')])
    .map(({ namespace, name, size, storageClass, accessModes, usedBy }) => {
      const set = sets.find((one) => usedBy.includes(`StatefulSet/${one.name}`));
      const policy = set?.root.at('spec.persistentVolumeClaimRetentionPolicy').entries ?? [];
      const deletes = policy.filter(({ string }) => string === 'Delete').map((field) => field.name);
      return [`${namespace}/${name}`, size, storageClass ?? '?', accessModes, ...deletes.sort()].join(' ');
    })
    .sort();
}

for (const row of rows.filter(({ claims }) => claims)) {
  for (const { values, claims } of verdicts[row.chart].cases) {
    test(`${row.chart} with ${JSON.stringify(values)}`, () => assert.deepEqual(claimsDeclared(row, values), claims));
  }
}

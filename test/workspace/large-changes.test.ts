// Large files and large changes are read and followed in steps, with requests in between.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Service, SourceFile } from '../../server/src/service';
import { finish } from '../../server/src/text/work';
import { objects } from '../bench/objects';
import { listOf } from '../support/manifests';
import { documents, project, pv, pvc, uriOf } from '../support/storage';
import { times } from '../support/lists';

const codesIn = (service, path) => service.diagnose(service.view(uriOf(path))).map(({ code }) => code);
const filler = (count) => times(count, (index) => `key-${index}: some value\n`).join('');

test('a file that is read in steps gives the objects of one that is read at once', () => {
  const list = listOf(objects(600));
  const anchored = list.replaceAll('gp3', '*class').replace('*class', '&class gp3');
  for (const text of [
    list,
    anchored,
    list.replaceAll('\n', '\r\n'),
    list.replaceAll('\n', '\r'),
    documents(objects(600)),
  ]) {
    const summary = (file) =>
      file.objects.map(({ name, chunk, root }) => [name, file.rangeOf(chunk, root.at('spec.storageClassName').span)]);
    const file = new SourceFile(text);
    assert.ok([...file.reading()].length >= 600);
    assert.ok(file.objects.length >= 600);
    assert.deepEqual(summary(file), summary(new SourceFile(text)));
  }
});

test('storage is found wherever it stands in a long file, also across the edge of a search window', () => {
  const pod = 'apiVersion: v1\nkind: Pod\n';
  const workload = `apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: a\n${'# note\n'.repeat(300)}spec:\n  template:\n    spec:\n      volumes: []\n`;
  for (let lines = 11_900; lines < 12_500; lines += 40) {
    for (const [tail, kind] of [
      [workload, 'Deployment'],
      [pod, 'Pod'],
    ]) {
      const { objects: found } = new SourceFile(`${filler(lines)}---\n${tail}---\n${filler(lines)}`);
      assert.deepEqual(
        found.map((object) => object.kind),
        [kind],
      );
    }
  }
  assert.deepEqual(new SourceFile(filler(50_000)).chunks, []);
});

test('a check in any pause of a large change leaves no finding out of date', () => {
  const claims = documents(
    times(40, (index) => pvc(`data-${index}`, { storageClassName: '', volumeName: `pv-${index}` })),
  );
  const volumes = (size) => documents(times(300, (index) => pv(`pv-${index}`, { size })));
  const change = (size) => [{ uri: uriOf('volumes.yaml'), text: volumes(size) }];
  const small = change('1Mi');
  const large = change('2Gi');
  const stale = new Set();
  const service = project(
    { 'claims.yaml': claims, 'volumes.yaml': volumes('2Gi') },
    { onStale: (uris) => uris.forEach((uri) => stale.add(uri)) },
  );
  for (const [changes, expected] of [
    [small, 40],
    [large, 0],
    [small, 40],
  ]) {
    codesIn(service, 'claims.yaml');
    stale.clear();
    const before = service.snapshot;
    const work = service.applying(changes, service.snapshot.roots);
    let pausesAfterAdoption = 0;
    while (!work.next().done) {
      const count = codesIn(service, 'claims.yaml').length;
      if (service.snapshot === before) continue;
      pausesAfterAdoption++;
      assert.equal(count, expected);
    }
    assert.ok(pausesAfterAdoption > 0);
    assert.ok(stale.has(uriOf('claims.yaml')));
    assert.equal(codesIn(service, 'claims.yaml').length, expected);
  }
});

test('a check that is made ahead starts over after a change', () => {
  const claims = documents(
    times(40, (index) => pvc(`data-${index}`, { storageClassName: '', volumeName: `pv-${index}` })),
  );
  const service = new Service({ onStale() {} });
  service.apply([
    { uri: uriOf('claims.yaml'), text: claims },
    { uri: uriOf('volume.yaml'), text: pv('pv-0') },
  ]);
  const work = service.checking(uriOf('claims.yaml'));
  for (let step = 0; step < 10; step++) assert.equal(work.next().done, false);
  service.apply([{ uri: uriOf('volume.yaml'), text: pv('pv-0', { size: '1Mi' }) }]);
  finish(work);
  assert.deepEqual(codesIn(service, 'claims.yaml'), ['claim-cannot-bind']);
});

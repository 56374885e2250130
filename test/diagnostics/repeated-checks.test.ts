import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseRelease, Service } from '../../server/src/service';
import { pv, pvc, uriOf } from '../support/storage';

const CLAIM = uriOf('claim.yaml');
const VOLUME = uriOf('disk.yaml');

function serviceWith(changes) {
  const service = new Service({ onStale() {} });
  service.apply(changes);
  return service;
}
const codesOf = (service, file) => service.diagnose(file).map(({ code }) => code);

test('a caller that empties its list of findings does not empty the next one', () => {
  const service = serviceWith([{ uri: CLAIM, text: pvc('Data') }]);
  service.diagnose(service.view(CLAIM)).splice(0);
  assert.deepEqual(codesOf(service, service.view(CLAIM)), ['invalid-name']);
});

test('an edit in the middle of a check ahead leaves no finding out of date', () => {
  const claim = pvc('data', { storageClassName: '', volumeName: 'disk' });
  const service = serviceWith([
    { uri: CLAIM, text: `${pvc('first')}---\n${claim}` },
    { uri: VOLUME, text: pv('disk') },
  ]);
  const work = service.precheck(CLAIM);
  work.next();
  service.apply([{ uri: VOLUME, text: pv('disk', { size: '1Mi' }) }]);
  while (!work.next().done);
  assert.deepEqual(codesOf(service, service.view(CLAIM)), ['claim-cannot-bind']);
});

test('another file, release or snapshot is checked for itself', () => {
  const claim = pvc('data', { storageClassName: '', volumeName: 'disk', size: '2Gi' });
  const service = serviceWith([
    { uri: CLAIM, text: claim },
    { uri: VOLUME, text: pv('disk') },
  ]);
  const earlier = service.view(CLAIM);
  assert.deepEqual(codesOf(service, earlier), ['claim-cannot-bind']);
  assert.deepEqual(codesOf(service, service.view(VOLUME)), []);
  assert.deepEqual(codesOf(service, earlier), ['claim-cannot-bind']);
  service.apply([{ uri: VOLUME, text: pv('disk', { size: '2Gi' }) }]);
  assert.deepEqual(codesOf(service, service.view(CLAIM)), []);
  assert.deepEqual(codesOf(service, earlier), ['claim-cannot-bind']);

  service.apply([{ uri: CLAIM, text: pvc('other').replace('ReadWriteOnce', 'ReadWriteOncePod') }]);
  assert.deepEqual(codesOf(service, service.view(CLAIM, parseRelease('1.34'))), []);
  assert.notDeepEqual(codesOf(service, service.view(CLAIM, parseRelease('1.20'))), []);
});

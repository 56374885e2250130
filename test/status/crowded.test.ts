import assert from 'node:assert/strict';
import { test } from 'node:test';
import { attachment, bound, event, findings, live, pod, volume, yaml } from './support';
import { times } from '../support/lists';

const limitsIn = (...objects) =>
  findings(yaml(...objects))
    .filter(({ code }) => code === 'explanation-incomplete')
    .map(({ severity, message }) => `${severity}: ${message.split(',')[0]}`);
const renamed = (object, name) => ({ ...object, metadata: { ...object.metadata, name } });

test('an object with more related objects than an explanation looks at says so, as a hint', () => {
  const claim = live(bound());
  const attachments = (count) => times(count, (index) => live(attachment({ node: `node-${index}` })));
  const pods = (count) => times(count, (index) => live(renamed(pod(), `app-${index}`)));
  const events = (count) => times(count, (index) => renamed(event(claim, 'Note', 'text'), `event-${index}`));
  assert.deepEqual(limitsIn(claim, live(volume()), ...attachments(20), ...pods(20), ...events(1000)), []);
  assert.deepEqual(limitsIn(live(volume()), ...attachments(21)), [
    'hint: This PersistentVolume has more than 20 VolumeAttachments',
  ]);
  assert.deepEqual(limitsIn(claim, ...pods(21)), ['hint: This PersistentVolumeClaim has more than 20 pods']);
  assert.deepEqual(limitsIn(claim, ...events(1001)), ['hint: This PersistentVolumeClaim has more than 1000 Events']);
});

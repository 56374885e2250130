// Text as it stands in bug reports: framed, marked up, cut at odd places, or with Events that are history.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { riskyStepsOf, unguarded } from './risky-advice';
import { attachment, claim, event, list, live, named, pod, reportOf, rpc, yaml } from './support';

const outline = (text) => reportOf(text).troubled.map(({ state, title, summary }) => `${state} ${title}: ${summary}`);
const row = (reason, message, age = '5s') => `  Warning  ${reason}  ${age}  kubelet  ${message}\n`;
const listed = (age, reason, object, message) => `${age}  Warning  ${reason}  ${object}  ${message}\n`;
const mountError = (detail) => `MountVolume.MountDevice failed for volume "pv-1" : ${rpc('Internal', detail)}`;

const DENIED = row('FailedMount', mountError('mount error(13): Permission denied'));
const TIMEOUT = 'Unable to attach or mount volumes: unmounted volumes=[data]: timed out waiting for the condition';
const NO_CLASS = 'storageclass.storage.k8s.io "gold" not found';

function assertOne(text, expected) {
  const report = reportOf(text);
  assert.equal(outline(text).length, 1, outline(text).join('\n'));
  assert.match(outline(text)[0], expected);
  assert.deepEqual([report.unread, unguarded(riskyStepsOf(report))], [[], []]);
}

describe('an Event reads the same', () => {
  const framed = (text, width) =>
    text
      .match(new RegExp(`.{1,${width}}`, 'g'))
      .map((part) => `│ ${part.padEnd(width)} │\n`)
      .join('');
  const FORMS = {
    "in k9s's frame": `┌─── Describe(shop/web) ───┐\n${framed(DENIED, 42)}└──────┘\n`,
    'between single backticks': `\`${DENIED.trim()}\`\n`,
    'between three backticks on its line': `\`\`\`${DENIED.trimEnd()}\`\`\`\n`,
    'in bold': `**${DENIED.trim()}**\n`,
    'with curly quotes': DENIED.replace('"pv-1"', '“pv-1”'),
    'above the prompt of another command': `${DENIED}$ ping nas\nconnection refused; structure needs cleaning\n`,
    'in the columns of an old kubectl': `Events:\n  9m\t5s\t4\t{kubelet node-a}\t\tWarning\tFailedMount\t${mountError('Permission denied')}\n`,
  };
  for (const [name, text] of Object.entries(FORMS))
    test(name, () => assertOne(text, /^stuck Pod: Mount of pv-1 failed: access is denied$/));
});

test('a selection that leaves out the indentation of its first line is read', () => {
  const dump = yaml(live(attachment({ status: { attached: false, attachError: { message: rpc('NotFound') } } })));
  assert.deepEqual(outline(dump.replaceAll('\n', '\n  ')), outline(dump));
});

describe('an Event is history', () => {
  test("the binder's old complaint is told in the past, and the fetch comes first", () => {
    const text = listed('4m', 'ProvisioningFailed', 'persistentvolumeclaim/db', NO_CLASS);
    assertOne(text, /^waiting .*: Was Pending: its class gold does not exist/);
    assert.match(reportOf(text).troubled[0].problems[0].next[0].command, /^kubectl get /);
  });

  test('a fresh one is stuck, and so is one that has been repeated for long enough to be throttled', () => {
    for (const age of ['9s', '4m (x90 over 2h)']) assertOne(row('ProvisioningFailed', NO_CLASS, age), /^stuck/);
  });

  test('a table that shows the claim Pending settles it', () => {
    const table = 'NAME   STATUS   VOLUME   CAPACITY   ACCESS MODES   STORAGECLASS   AGE\ndb   Pending   gold   5m\n\n';
    assertOne(table + listed('4m', 'ProvisioningFailed', 'persistentvolumeclaim/db', NO_CLASS), /^stuck/);
  });

  test('in a dump of Events alone, the newest one tells the time', () => {
    const failure = event(claim(), 'ProvisioningFailed', NO_CLASS, 1);
    assertOne(list(failure), /^stuck/);
    assertOne(list(failure, event(pod(), 'Started', 'Started container app', 9)), /^waiting/);
  });

  test('a provisioner that has been silent for ten minutes is stuck', () => {
    const message = 'waiting for a volume to be created, either by external provisioner "nas.example.com"';
    assertOne(row('ExternalProvisioning', message, '5s (x3 over 40s)'), /^waiting/);
    assertOne(
      row('ExternalProvisioning', message, '5s (x90 over 25m)'),
      /^stuck .*nas.example.com has not picked it up/,
    );
  });

  test('a later Event ends a warning', () => {
    const failed = row('Failed', 'Error: failed to prepare subPath for volumeMount "data" of container "app"', '1m');
    assertOne(failed, /cannot prepare a subPath/);
    assert.deepEqual(outline(failed + row('Started', 'Started container app')), []);
  });
});

describe('a failure is not hidden by a newer Event', () => {
  test("of an autoscaler's", () => {
    const verdict = row(
      'FailedScheduling',
      '0/3 nodes are available: 3 node(s) had volume node affinity conflict.',
      '1m',
    );
    assertOne(verdict + row('NotTriggerScaleUp', "pod didn't trigger scale-up"), /node affinity/);
  });

  const attached = row('SuccessfulAttachVolume', 'AttachVolume.Attach succeeded for volume "pv-1"', '2s');
  test('that says that the volume is attached', () => assertOne(DENIED + attached, /access is denied/));
  test('where the kubelet only times out', () => assertOne(attached + row('FailedMount', TIMEOUT), /timed out/));
});

test("of two claims that are not shown, one's attach does not hide the other's failure", () => {
  const volumes = ['data', 'logs'].map((name) => ({ name, persistentVolumeClaim: { claimName: name } }));
  const starting = live(pod({ nodeName: 'node-a', volumes }, { phase: 'Pending' }));
  const failure = `AttachVolume.Attach failed for volume "pv-2" : ${rpc('Internal', 'VolumeInUse')}`;
  const events = [
    event(starting, 'FailedAttachVolume', failure, 1),
    event(starting, 'SuccessfulAttachVolume', 'AttachVolume.Attach succeeded for volume "pv-1"', 2),
    event(starting, 'FailedMount', TIMEOUT, 3),
  ];
  assertOne(yaml(starting, ...events), /web: Attach of pv-2 failed: the disk is still attached to another node$/);
});

describe('messages that name no object are one incident', () => {
  test("a mount error and the kubelet's timeout", () =>
    assertOne(`${mountError('/dev/sdb already mounted or mount point busy')}\n\n${TIMEOUT}\n`, /holds its device/));

  test("a provisioner's log, under the claim that it names", () => {
    const failure = `failed to provision volume with StorageClass "gold": ${rpc('DeadlineExceeded')}`;
    const logged = `I0102 10:00:01.1 1 event.go:282] Event(v1.ObjectReference{Kind:"PersistentVolumeClaim", Namespace:"shop", Name:"db", UID:"1"}): type: 'Warning' reason: 'ProvisioningFailed' ${failure}`;
    assertOne(`E0102 10:00:00.1 1 controller.go:957] error syncing claim "1": ${failure}\n${logged}\n`, /shop\/db/);
  });
});

test('each volume of a long log has its entry, in the order of the lines', () => {
  const names = Array.from({ length: 40 }, (_, index) => `pv-${index}`);
  const log = names.map((name) => mountError('no').replace('pv-1', name)).join('\n');
  assert.deepEqual(
    outline(log).map((line) => /pv-\d+/.exec(line)[0]),
    names,
  );
});

describe('a message gets its cause', () => {
  const MESSAGES = {
    'is not a CSI volume': 'Failed to create snapshot content: cannot find CSI PersistentVolumeSource for volume pv-1',
    'exactly one default class':
      'Failed to set default snapshot class with error 2 default snapshot classes were found',
    'does not offer this size': `failed to expand pvc with ${rpc('Internal', '20Ti is larger than maximum size 16Ti')}`,
    'requests less than its data source':
      'error getting handle for DataSource Type VolumeSnapshot by Name daily: requested volume size 1 is less than the size 2 for the source snapshot daily',
    'PersistentVolume no longer exists':
      'Error processing "csi-1": failed to detach: persistentvolume "pv-1" not found',
    'not registered': 'driver name nas.example.com not found in the list of registered CSI drivers',
    'in use on another node': mountError('rbd image pool/db is still being used'),
    'earlier attempt has not ended': mountError('an operation with the given Volume ID 1 already exists'),
    'lacks a mount helper': mountError(
      'wrong fs type, bad option (you might need a /sbin/mount.<type> helper program)',
    ),
    'enlarging its file system fails': mountError(
      'NodeExpand failed: resize2fs: Permission denied to resize filesystem',
    ),
    'no session with the iSCSI target': mountError('failed to get any path for iscsi disk'),
    'detach on that machine': 'AttachVolume.Attach failed for volume "pv-1" : Code="AttachDiskWhileBeingDetached"',
    'step that it does not have':
      'NodeExpandVolume failed for volume "pv-1" : found CSI plugin nas.example.com to not support node expansion',
    'Mount of <pv> failed': mountError('no').replace('pv-1', '<pv>'),
    'attributes class failed': row('VolumeModifyFailed', rpc('InvalidArgument')),
    'waiting for a pod to mount it':
      '  message: Waiting for user to (re-)start a pod to finish file system resize\n  status: "True"\n',
  };
  for (const [cause, text] of Object.entries(MESSAGES)) test(cause, () => assertOne(text, new RegExp(cause)));
});

test('a Bound claim whose Event warns is not healthy', () => {
  const text = `db   Bound   pv-1   1Gi   RWO   fast   6m\n\n${listed('5s', 'VolumeConditionAbnormal', 'pvc/db', 'I/O error')}`;
  assertOne(text, /Claim db: The driver reports the volume as unhealthy/);
  assert.deepEqual(reportOf(text).healthy, []);
});

test('a volume that is larger than its claim shows a resize that is not finished', () =>
  assertOne(
    'db   Bound   pv-1   1Gi   RWO   fast   6m\npv-1   6Gi   RWO   Delete   Bound   shop/db   fast   6m\n',
    /db: Resizing from 1Gi/,
  ));

test("a dumped pod's subPath failure is told from its container's state", () => {
  const waiting = { reason: 'CreateContainerConfigError', message: 'failed to prepare subPath for volumeMount "data"' };
  assertOne(yaml(live(pod({}, { phase: 'Pending', containerStatuses: [{ state: { waiting } }] }))), /subPath/);
});

describe('a snapshot without a status', () => {
  const spec = { source: { persistentVolumeClaimName: 'db' } };
  const snapshot = named('snapshot.storage.k8s.io/v1', 'VolumeSnapshot', 'daily', { spec });

  test('has not been picked up, if it comes from a cluster', () => {
    assertOne(yaml(live(snapshot)), /no controller has picked it up/);
    assert.deepEqual(outline(yaml(snapshot)), []);
  });

  test('is read from a table, and the words below the table are no rows', () =>
    assertOne(
      '$ kubectl get volumesnapshot\nNAME   READYTOUSE   SOURCEPVC   AGE\ndaily   db   4m\nAny idea?\n[dev@box ~]$\n',
      /daily: Not ready: no controller has picked it up/,
    ));
});

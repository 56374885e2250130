// Text as people paste it. That kubectl prints these forms is shown in forms.test.ts.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { Service, statusReport } from '../../server/src/service';
import { LIMITS } from '../../server/src/text/limits';
import { readJsonLines } from '../support/fixtures';
import { riskyStepsOf, unguarded } from './risky-advice';
import { attachment, bound, claim, list, live, problemOf, reportOf, rpc, storageClass, yaml } from './support';

const CASES = readJsonLines(new URL('../data/status/pasted.jsonl', import.meta.url));
const pasteOf = (id) => Object.values(CASES.find((one) => one.id === id).files)[0];
const codesOf = ({ troubled }) => troubled.flatMap(({ problems }) => problems.map(({ code }) => code));
const outline = (text) => reportOf(text).troubled.map(({ state, title, summary }) => `${state} ${title}: ${summary}`);

const CODES = {
  'explain-describe': 'claim-pending',
  'explain-table': 'claim-pending',
  'helm-resize-forbidden': 'request-refused',
  'clone-of-non-csi-volume': 'clone-mismatch',
  'fsgroup-in-container': 'unknown-field',
  'postgres-mount-misses-pgdata': 'data-outside-volume',
  'subpathexpr-undefined-variable': 'undefined-subpath-variable',
  'detach-404': 'detach-error',
  'attachment-on-deleted-node': 'multi-attach',
  'attachment-on-deleted-node-dump': 'multi-attach',
  'filesystem-resize-pending': 'resize-in-progress',
  'resize-rate-limited': 'resize-failing',
  'retained-content-reused': 'snapshot-content-taken',
  'rolling-update-multi-attach': 'multi-attach',
  'disk-type-wrong-for-machine': 'attach-error',
  'disk-type-wrong-for-machine-dump': 'attach-error',
};

for (const { id, command, files, mentions, absent } of CASES) {
  test(`the incident ${id}`, () => {
    const service = new Service({ isOneCluster: command === 'explain' });
    const changes = Object.entries(files).map(([name, text]) => ({ uri: `file:///project/${name}`, text }));
    service.apply(changes);
    const views = changes.map(({ uri }) => service.view(uri));
    const result = command === 'explain' ? statusReport(views) : views.flatMap((view) => service.diagnose(view));
    assert.deepEqual(command === 'explain' ? codesOf(result) : result.map(({ code }) => code), [CODES[id]]);
    const said = JSON.stringify(result.troubled ?? result.map(({ message }) => message));
    assert.deepEqual(
      [mentions.filter((words) => !said.includes(words)), absent.filter((words) => said.includes(words))],
      [[], []],
    );
  });
}

describe('what surrounds the text', () => {
  const WRAPPINGS = {
    'a Markdown fence': (text) => `It is stuck, see:\n\n\`\`\`console\n${text}\`\`\`\n\nAny idea what to do?\n`,
    'a quote': (text) => `On Monday you wrote:\n\n${text.replace(/^/gm, '> ')}`,
    'an indented block': (text) => text.replace(/^/gm, '    '),
    'a prompt': (text) => `dev@box:~/app$ kubectl get all | head\n${text}dev@box:~/app$ `,
    'a BOM and CRLF': (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
    colours: (text) => text.replace(/Warning|Pending|Name:/g, '\x1b[33m$&\x1b[0m'),
    'no-break spaces': (text) => `\`\`\`\n${text.replaceAll('  ', '\u00a0 ')}\`\`\`\n`,
  };
  const texts = [
    ...CASES.filter(({ files }) => Object.keys(files)[0].endsWith('.txt')).map(({ id }) => pasteOf(id)),
    readFileSync('examples/stuck-dump.yaml', 'utf8'),
  ];
  for (const [name, wrap] of Object.entries(WRAPPINGS)) {
    test(`${name} changes nothing`, () => {
      for (const text of texts)
        assert.deepEqual([outline(wrap(text)), reportOf(wrap(text)).unread], [outline(text), []]);
    });
  }

  test('tables and Events are read after a browser has made one space of many', () => {
    for (const id of ['explain-table', 'explain-describe', 'resize-rate-limited', 'disk-type-wrong-for-machine'])
      assert.deepEqual(outline(pasteOf(id).replace(/ +/g, ' ')), outline(pasteOf(id)));
  });

  test('evidence names the pasted line, and quotes nothing that was only implied', () => {
    const text = `Look:\n\n\`\`\`\n${pasteOf('resize-rate-limited')}\`\`\`\n`;
    assert.deepEqual(
      problemOf(text).evidence.map(({ line, path }) => [line, path]),
      [[8, 'message']],
    );
  });
});

const HEADER = 'NAME   STATUS   VOLUME   CAPACITY   ACCESS MODES   STORAGECLASS   AGE\n';
const PENDING_ROW = `${HEADER}db   Pending   fast   5m\n`;
const BOUND_ROW = `${HEADER}db   Bound   pv-1   10Gi   RWO   fast   6m\n`;

describe('several outputs in a row', () => {
  test('the later state of an object counts', () => {
    assert.deepEqual(outline(PENDING_ROW + BOUND_ROW), []);
    assert.equal(outline(BOUND_ROW + PENDING_ROW).length, 1);
  });

  test('a table never replaces a whole copy', () => {
    const growing = bound({
      request: '20Gi',
      status: { allocatedResourceStatuses: { storage: 'ControllerResizeInfeasible' } },
    });
    const report = reportOf(`${yaml(live(growing))}$ kubectl get pvc\n${BOUND_ROW}`);
    assert.deepEqual([codesOf(report), report.healthy], [['resize-infeasible'], []]);
  });

  test('Events without their claim belong to the only Pending one', () => {
    const events = `Events:\n  Warning  ProvisioningFailed  3s (x4 over 9m)  persistentvolume-controller  storageclass.storage.k8s.io "fast" not found\n`;
    assert.deepEqual(outline(`${yaml(live(claim({ status: { phase: 'Pending' } })))}\n${events}`), [
      'stuck PersistentVolumeClaim shop/db: Pending: its class fast does not exist',
    ]);
  });

  test('a row that grep has left without its header is read', () => {
    assert.deepEqual(codesOf(reportOf('pv-1   10Gi   RWO   Retain   Released   shop/db   fast   <unset>   4d\n')), [
      'volume-released',
    ]);
  });

  test("kubectl's own error is not passed over", () => {
    const { unread } = reportOf(
      `${BOUND_ROW}Error from server (Forbidden): pods is forbidden: User "dev" cannot list\n`,
    );
    assert.deepEqual(
      unread.map(({ line }) => line),
      [3],
    );
  });
});

describe('text that is cut off', () => {
  const dump = readFileSync('examples/stuck-dump.yaml', 'utf8');
  const lines = dump.split(/(?<=\n)/);

  test('a description is never healthy, wherever it breaks off', () => {
    const whole = pasteOf('filesystem-resize-pending').split('describe pvc files\n')[1];
    for (let end = 0; end < whole.indexOf('Events:'); end += 7) {
      const { healthy, unread } = reportOf(whole.slice(0, end));
      assert.deepEqual([healthy, unread.length], [[], 1], whole.slice(0, end));
    }
  });

  test('a cut description does not replace the whole one', () => {
    const whole = pasteOf('detach-404');
    assert.deepEqual(outline(whole + whole.slice(0, whole.indexOf('  Detach Error'))), outline(whole));
  });

  test('a cut row is unread', () => assert.equal(reportOf(`${HEADER}db   Bound   pv-1   1`).unread.length, 1));

  test('a cut copy of a dumped object does not replace the whole one', () => {
    const report = reportOf([...lines.slice(2), ...lines.slice(2, 68)].join(''));
    assert.deepEqual(
      [codesOf(report).sort(), report.healthy.length],
      [codesOf(reportOf(dump)).sort(), reportOf(dump).healthy.length],
    );
  });

  test('a dump that is pasted twice with no line end between is read once', () => {
    const bare = lines.slice(2).join('').trimEnd();
    assert.deepEqual(outline(bare + bare), outline(dump));
  });

  test('the whole objects around a gap are read, and the gap is named', () => {
    for (const mark of ['...', '    [...]']) {
      const report = reportOf([...lines.slice(0, 80), `${mark}\n`, ...lines.slice(110)].join(''));
      assert.ok(codesOf(report).includes('resize-infeasible') && codesOf(report).includes('detach-error'), mark);
      assert.ok(report.unread.length > 0);
    }
  });

  test('an object with lines left out is not healthy', () => {
    const { healthy, unread } = reportOf(`${yaml(live(bound()))}  ...\n`);
    assert.deepEqual([healthy, unread.length], [[], 1]);
  });
});

describe('an error message', () => {
  const MESSAGES = [
    [
      'MountVolume.SetUp failed for volume "data" : hostPath type check failed: /mnt/db is not a directory',
      /Mount of data failed/,
    ],
    [
      'Unable to attach or mount volumes: unmounted volumes=[data]: error processing PVC shop/db: failed to fetch PVC from API server: persistentvolumeclaims "db" not found',
      /claim db does not exist/,
    ],
    [
      '1s  Warning  UpgradeFailed  helmrelease/wiki  Helm upgrade failed: persistentvolumeclaims "db" is forbidden: only dynamically provisioned pvc can be resized',
      /db cannot be enlarged/,
    ],
    [
      '9s  Warning  VolumeResizeFailed  pod/web  NodeExpandVolume.NodeExpandVolume failed for volume "pv-1" : resize2fs failed',
      /the kubelet is retrying/,
    ],
    [
      'The PersistentVolumeClaim "db" is invalid: spec.resources.requests.storage: Forbidden: field can not be less than status.capacity',
      /db cannot shrink/,
    ],
    [
      `✗ Kustomization reconciliation failed: PersistentVolumeClaim/shop/db dry-run failed (Invalid): PersistentVolumeClaim "db" is invalid: spec: Forbidden: spec is immutable after creation except resources.requests and volumeAttributesClassName for bound claims`,
      /Claim shop\/db: Refused/,
    ],
    [
      `one or more objects failed to apply, reason: StatefulSet.apps "db" is invalid: spec: Forbidden: updates to statefulset spec for fields other than 'replicas', 'template' are forbidden`,
      /StatefulSet db cannot be changed/,
    ],
    [
      'NAME   REVISION   SUSPENDED   READY   MESSAGE\nwiki   1.2.0      False       False   Helm upgrade failed: StorageClass.storage.k8s.io "fast" is invalid: parameters: Forbidden: updates to parameters are forbidden.',
      /StorageClass fast cannot/,
    ],
    [
      'apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nstatus:\n  conditions:\n  - message: \'Helm upgrade failed: persistentvolumeclaims "db" is forbidden: only dynamically\n      provisioned pvc can be resized\'\n    reason: UpgradeFailed',
      /db cannot be enlarged/,
    ],
    [
      "health check failed after 5m0s: timeout waiting for: [PersistentVolumeClaim/shop/db status: 'InProgress']",
      /shop\/db: Pending/,
    ],
    [
      'MountVolume.SetUp failed for volume "media" : mount failed: exit status 32\nMounting command: mount\nOutput: mount.nfs: access denied by server',
      /access is denied/,
    ],
    [
      'E0102 10:00:00.1 1 controller.go:957] "error syncing claim" err="failed to provision volume with StorageClass \\"gp3\\": rpc error: code = Internal desc = UnauthorizedOperation"',
      /credentials/,
    ],
    ['0/3 nodes are available: 3 node(s) had volume node affinity conflict.', /node affinity/],
    ['rpc error: code = Internal desc = Could not attach volume "vol-1": VolumeInUse', /attached to another node/],
  ];
  for (const [text, meaning] of MESSAGES) {
    test(text.slice(0, 60), () => {
      assert.equal(outline(text).length, 1);
      assert.match(outline(text)[0], meaning);
      assert.deepEqual([reportOf(text).unread, unguarded(riskyStepsOf(reportOf(text)))], [[], []]);
    });
  }

  test("about a pod's ConfigMap is no trouble with storage", () =>
    assert.equal(
      reportOf('MountVolume.SetUp failed for volume "settings" : configmap "app" not found').summary,
      'Nothing here shows trouble with storage.',
    ));

  test('about something else is nothing to read, and the report says what to paste', () => {
    for (const text of ['', 'my pod is stuck', 'rpc error: code = Unknown desc = failed to pull image'])
      assert.match(reportOf(text).unread[0].message, /Paste the output of kubectl describe/);
  });
});

describe('advice fits the evidence', () => {
  const failed = (message) =>
    problemOf(yaml(live(attachment({ status: { attached: false, attachError: { message } } }))));

  test("a driver's words outrank its code", () => {
    assert.match(
      failed(rpc('Internal', 'The maximum number of data disks allowed is 4')).summary,
      /no free attachment slot/,
    );
    assert.match(failed(rpc('ResourceExhausted', 'Rate Limit Exceeded')).summary, /throttling/);
  });

  test('a code alone leads to a list of causes and to no risky step', () => {
    const { next } = failed(rpc('InvalidArgument', 'bad request'));
    assert.deepEqual(
      next.map(({ risk, text }) => [risk, /could be/.test(text)]),
      [[undefined, true]],
    );
  });

  test("a driver's message is quoted whole", () => {
    const detail = `${'step failed: '.repeat(150)}$PATH lacks iscsiadm`;
    assert.ok(failed(rpc('Internal', detail)).cause.includes(detail));
  });

  test('only a list of classes proves that one is missing', () => {
    const pending = live(claim({ spec: { storageClassName: 'gold' }, status: { phase: 'Pending' } }));
    const table = 'NAME   PROVISIONER   AGE\nfast   disk.csi.example.com   4d\n';
    assert.deepEqual(
      [
        list(pending, live(storageClass())),
        `${yaml(pending)}$ kubectl get sc\n${table}`,
        yaml(pending, live(storageClass())),
        `${yaml(pending)}$ kubectl get sc fast\n${table}`,
        `$ kubectl get pvc/db sc/fast -o yaml\n${list(pending, live(storageClass()))}`,
      ].flatMap((text) => codesOf(reportOf(text))),
      ['class-not-found', 'class-not-found', 'claim-pending', 'claim-pending', 'claim-pending'],
    );
  });

  test('a resize that waits for a pod is told under what holds that pod up', () => {
    const { troubled } = reportOf(readFileSync('examples/stuck-dump.yaml', 'utf8'));
    assert.doesNotMatch(JSON.stringify(troubled), /Start a pod/);
    assert.equal(
      troubled.find(({ affected }) => affected.some(({ name }) => name === 'orders')).kind,
      'VolumeAttachment',
    );
  });
});

test('past a limit comes a refusal that names it', () => {
  for (const limit of [LIMITS.printedLines, LIMITS.printedObjects]) {
    const { troubled, unread } = reportOf(HEADER + 'db Pending 5m\n'.repeat(limit + 1));
    assert.deepEqual(
      [troubled, unread.map(({ message }) => message.includes(limit.toLocaleString('en')))],
      [[], [true]],
    );
  }
});

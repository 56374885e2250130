import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { inlayHints } from '../../server/src/service';
import { diagnose, fixed, open } from '../support/fixtures';
import { documents, IS_DEFAULT, pv, pvc, sc, statefulSet, STATIC } from '../support/storage';

const codes = (text, options) => diagnose(text, options).map(({ code }) => code);
const manual = sc('manual', { provisioner: STATIC });
const inManual = { storageClassName: 'manual' };

describe('claim-cannot-bind', () => {
  test('names the nearest volume and each failed check with both values', () => {
    const text = documents(
      manual,
      pv('far', { ...inManual, size: '1Gi', accessModes: ['ReadOnlyMany'], volumeMode: 'Block' }),
      pv('near', { ...inManual, size: '10G', volumeMode: 'Block' }),
      pvc('data', { ...inManual, size: '10Gi' }),
    );
    const [found, ...others] = diagnose(text);
    assert.deepEqual([found.code, found.severity, found.under, others], ['claim-cannot-bind', 'warning', '10Gi', []]);
    assert.match(
      found.message,
      /nearest volume is "near": its capacity is 10G, but the claim requests 10Gi; its volumeMode is Block, but the claim's is Filesystem/,
    );
    const lines = text.split('\n');
    assert.deepEqual(
      found.related.map(({ location }) => lines[location.range.start.line].trim()),
      ['storage: 10G', 'volumeMode: Block', `provisioner: ${STATIC}`],
    );
  });

  const CURES = {
    size: [{ size: '1Gi' }, { size: '2Gi' }, /Request 1Gi/],
    'access mode': [{ accessModes: ['ReadWriteMany'] }, {}, /Ask for ReadWriteMany/],
    'volume mode': [{ volumeMode: 'Block' }, {}, /Block/],
    'attributes class': [{}, { volumeAttributesClassName: 'gold' }, /Remove volumeAttributesClassName/],
    selector: [{}, { selector: { matchLabels: { tier: 'gold' } } }, /Remove selector/],
  };
  for (const [check, [volume, claim, title]] of Object.entries(CURES)) {
    test(`a fix brings the ${check} into line`, () => {
      assert.deepEqual(
        codes(
          fixed(
            documents(manual, pv('disk', { ...inManual, ...volume }), pvc('data', { ...inManual, ...claim })),
            'claim-cannot-bind',
            title,
          ),
        ),
        [],
      );
    });
  }

  test('blames the default class where the claim names none', () => {
    const text = documents(sc('standard', { metadata: IS_DEFAULT }), pv('disk'), pvc('data', { volumeName: 'disk' }));
    assert.match(diagnose(text)[0].message, /gets the default, "standard"\. Write storageClassName: ""/);
    assert.deepEqual(codes(fixed(text, 'claim-cannot-bind')), []);
  });

  test("reaches a StatefulSet's claim template", () => {
    assert.deepEqual(
      codes(documents(manual, pv('disk', { ...inManual, size: '500Mi' }), statefulSet('db', inManual))),
      ['claim-cannot-bind'],
    );
  });

  const small = pv('disk', { ...inManual, size: '500Mi' });
  const QUIET = {
    'a class that provisions': documents(sc('manual'), small, pvc('data', inManual)),
    'no known volume': documents(manual, pvc('data', inManual)),
    'a named volume that is not known': pvc('data', { ...inManual, volumeName: 'elsewhere' }),
    'a size that awaits substitution': documents(manual, small, pvc('data', { ...inManual, size: '${SIZE}' })),
    'a claim that is bound already': documents(
      manual,
      small,
      pvc('data', { ...inManual, volumeName: 'disk', status: { phase: 'Bound' } }),
    ),
    'a pair that name each other': documents(
      pv('disk', { size: '500Mi', claimRef: { name: 'data', namespace: 'default' } }),
      pvc('data', { volumeName: 'disk', storageClassName: '' }),
    ),
  };
  for (const [name, text] of Object.entries(QUIET))
    test(`is silent for ${name}`, () => assert.deepEqual(codes(text), []));

  test('where the class is not known, is a warning for its only volume and else a hint', () => {
    const verdict = (...others) =>
      diagnose(documents(small, pvc('data', inManual), others)).map(({ code, severity }) => `${severity} ${code}`);
    assert.deepEqual(verdict(), ['warning claim-may-not-bind']);
    assert.deepEqual(verdict(pv('second', { ...inManual, size: '1Mi' })), ['hint claim-may-not-bind']);
    assert.deepEqual(verdict(pvc('fits', { ...inManual, size: '1Mi' })), ['hint claim-may-not-bind']);
  });
});

test('a selector stops a CSI class from provisioning', () => {
  const text = documents(sc('fast'), pvc('data', { storageClassName: 'fast', selector: { matchLabels: { a: 'b' } } }));
  assert.deepEqual(codes(fixed(text, 'selector-blocks-provisioning')), []);
});

describe('the inlay hint', () => {
  const labels = (text) => {
    const { file } = open(text);
    return inlayHints(file, file.sourceFile.lines.rangeAt(0, text.length)).map(({ label }) => label);
  };
  const HINTS = {
    '→ binds to snug': documents(
      manual,
      pv('roomy', { ...inManual, size: '5Gi' }),
      pv('snug', inManual),
      pvc('data', inManual),
    ),
    '→ provisioned by disk.example.com': documents(sc('fast'), pvc('data', { storageClassName: 'fast' })),
    '→ provisioned by disk.example.com (default class fast)': documents(
      sc('fast', { metadata: IS_DEFAULT }),
      pvc('data'),
    ),
    '→ needs an existing volume': documents(manual, pvc('data', inManual)),
    '→ cannot bind': documents(manual, pv('disk', { ...inManual, size: '500Mi' }), pvc('data', inManual)),
  };
  for (const [label, text] of Object.entries(HINTS)) test(label, () => assert.deepEqual(labels(text), [label]));
  test('is absent where nothing is known', () => assert.deepEqual(labels(pvc('data')), []));
});

test('a selector that turns down more volumes than are searched says so, and raises no false alarm', () => {
  const claim = pvc('data', {
    ...inManual,
    selector: { matchExpressions: [{ key: 'old', operator: 'DoesNotExist' }] },
  });
  const old = (count) =>
    Array.from({ length: count }, (_, index) =>
      pv(`old-${index}`, { ...inManual, metadata: { labels: { old: 'a' } } }),
    );
  const fresh = pv('fresh', { ...inManual, size: '2Gi' });
  assert.deepEqual(codes(documents(manual, old(400), claim)), ['claim-cannot-bind']);
  assert.deepEqual(codes(documents(manual, old(400), fresh, claim)), []);
  assert.deepEqual(codes(documents(manual, old(600), fresh, claim)), ['binding-not-checked']);
});

import type { Field } from '../../model/field';
import { replaceValue } from '../../model/edits';
import type { KubeObject } from '../../model/objects';
import type { Check, Context, Fix, Rule } from '../rule';

const CAUSES_BY_SUFFIX: Readonly<Record<string, string>> = {
  m: ', since m means thousandths',
  '': ', since it has no unit',
};

const tinySize: Rule = {
  code: 'tiny-size',
  severity: 'warning',
  summary: 'A size is far smaller than it looks.',
  description:
    'A number without a unit counts bytes, and `m` means thousandths: `500m` is half a byte. Write `Mi` or `M` for megabytes, `Gi` or `G` for gigabytes.',
};

const fractionalSize: Rule = {
  code: 'fractional-size',
  severity: 'warning',
  summary: 'A size is not a whole number of bytes.',
  description:
    'The server warns of it and stores thousandths of a byte, so `0.1Gi` reads back as `107374182400m`, which tools that compare manifests see as a change.',
};

const MEBIBYTE = 1024n * 1024n * 10n ** 9n;

function checkSize({ chunk }: KubeObject, at: Field, isRequest: boolean, { report }: Context): void {
  const size = at.quantity;
  if (!size || size.nanos <= 0n) return;
  const changeTo = (values: string[]) => (): Fix[] =>
    values.map((value) => ({ title: `Change to ${value}`, edits: replaceValue(chunk, at, value) }));
  if (size.nanos < MEBIBYTE && ['', 'm', 'u', 'n'].includes(size.suffix)) {
    const number = size.text.slice(0, size.text.length - size.suffix.length);
    const meant = size.suffix === 'm' ? [`${number}Mi`, `${number}M`] : [`${number}Gi`, `${number}Mi`];
    const cause = CAUSES_BY_SUFFIX[size.suffix] ?? '';
    const message = `${size.text} is ${size.bytes} ${size.bytes === '1' ? 'byte' : 'bytes'}${cause}. Did you mean ${meant.join(' or ')}?`;
    report(tinySize, { at, message, fixes: changeTo(meant) });
  } else if (isRequest && !size.isWhole) {
    const rounded = `${(size.nanos + MEBIBYTE - 1n) / MEBIBYTE}Mi`;
    report(fractionalSize, {
      at,
      message: `${size.text} is ${size.bytes} bytes, and the server warns of a fraction of a byte. Write a whole size, such as ${rounded}.`,
      fixes: changeTo([rounded]),
    });
  }
}

export const sizes: Check = {
  rules: [tinySize, fractionalSize],
  kinds: ['PersistentVolumeClaim', 'PersistentVolume'],
  run(object, context) {
    const spec = object.root.get('spec');
    const status = object.root.get('status');
    for (const sizes of [spec.at('resources.requests'), spec.at('resources.limits')])
      checkSize(object, sizes.get('storage'), true, context);
    for (const sizes of [spec.get('capacity'), status.get('capacity'), status.get('allocatedResources')])
      checkSize(object, sizes.get('storage'), false, context);
  },
};

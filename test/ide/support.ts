import assert from 'node:assert/strict';
import { complete, hover } from '../../server/src/ide';
import { applyTextEdits, open } from '../support/fixtures';

export const CLAIM = 'apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: data\n';
export const VOLUME = 'apiVersion: v1\nkind: PersistentVolume\nmetadata:\n  name: disk\n';
export const CLASS = 'apiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata:\n  name: fast\n';
export const ATTACHMENT = 'apiVersion: storage.k8s.io/v1\nkind: VolumeAttachment\nmetadata:\n  name: csi-1\n';

const DEFAULTS = { providers: [], storageOnly: false, snippets: true };

/** A list's items, without the one that only repeats what is typed. */
export const offered = ({ items }) => items.filter(({ labelDetails }) => labelDetails?.description !== 'as typed');

/** The items at `$0`, in the order that an editor shows them. */
export function itemsAt(text, options = {}) {
  const { file, position } = open(text, options);
  return offered(complete(file, position, { ...DEFAULTS, ...options })).toSorted((a, b) =>
    a.sortText.localeCompare(b.sortText),
  );
}

export const labelsAt = (text, options) => itemsAt(text, options).map(({ label }) => label);

/** The text after an item is accepted, with `$0` where the caret is left. */
export function accept(text, label, options) {
  const items = itemsAt(text, options);
  const item = items.find((each) => each.label === label);
  assert.ok(item, `${label} is not among [${items.map((each) => each.label)}] in\n${text}`);
  const { range, newText } = item.textEdit;
  const edit = { range, newText: newText.includes('$0') ? newText : `${newText}$0` };
  return applyTextEdits(text.replace('$0', ''), [...(item.additionalTextEdits ?? []), edit]);
}

export function hoverAt(text, options = {}) {
  const { file, position } = open(text, options);
  const found = hover(file, position, { ...DEFAULTS, ...options });
  const { lines } = file.sourceFile;
  return (
    found && {
      text: found.contents.value,
      under: file.sourceFile.text.slice(lines.offsetAt(found.range.start), lines.offsetAt(found.range.end)),
    }
  );
}

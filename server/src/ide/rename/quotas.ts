// A ResourceQuota names a class in its keys, as in `fast.storageclass.storage.k8s.io/requests.storage`.
import type { Location } from 'vscode-languageserver-types';
import type { FileView } from '../../workspace/view';
import { filesWith } from '../navigation/navigation';

const SUFFIX = '.storageclass.storage.k8s.io';

/** Where such keys have the name: in quotas, and in the patches and values that make them. */
export function quotaKeysOf(className: string, file: FileView): Location[] {
  const key = new RegExp(`(?<![\\w.-])${(className + SUFFIX).replaceAll('.', '\\.')}(?=/|~1)`, 'g');
  return filesWith(className + SUFFIX, file).flatMap(({ uri, text, lines }) =>
    Array.from(text.matchAll(key), ({ index }) => ({ uri, range: lines.rangeAt(index, index + className.length) })),
  );
}

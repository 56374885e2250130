// The engine's heap over many different edits of one large file.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { open, URI } from '../support/fixtures';
import { listOf } from '../support/manifests';
import { objects } from './objects';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

/** Live MiB after a tenth of the edits, and after all. */
export function heapOverEdits(edits, count) {
  const text = listOf(objects(count));
  const { service } = open(text);
  const readings = [];
  for (let edit = 1; edit <= edits; edit++) {
    service.apply([
      { uri: URI, text: text.replace(`volumeName: pv-${edit % (count / 2)}\n`, `volumeName: edit-${edit}\n`) },
    ]);
    service.diagnose(service.view(URI));
    if (edit !== edits / 10 && edit !== edits) continue;
    collectGarbage();
    readings.push(process.memoryUsage().heapUsed / 2 ** 20);
  }
  return readings;
}

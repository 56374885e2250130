// The engine's heap over many different edits of one large file.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { finish } from '../../server/src/text/work';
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

/** The live heap that a checked List of `count` objects takes, its text included, as a multiple of that text. */
export function heapAfterReading(count, isClosed) {
  const used = () => (collectGarbage(), process.memoryUsage().heapUsed);
  const read = (size) => {
    const { service, file } = open(listOf(objects(size)));
    service.diagnose(file);
    if (isClosed) finish(file.sourceFile.forgettingTrees());
    return service;
  };
  read(200);
  const before = used();
  const service = read(count);
  return (used() - before) / service.view(URI).sourceFile.text.length;
}

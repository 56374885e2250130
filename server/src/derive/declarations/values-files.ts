// A file of Helm values, read on its own.
import type { SourceFile } from '../../model/source-file';
import { fileNameOf, folderOf } from '../../text/uris';
import type { WrittenRelease } from '../helm/built-release';
import { fieldOf } from './compose';
import { UNKNOWN_RELEASE } from './releases';
import { rowForChart, type Row } from './rows';
import type { Surroundings } from './surroundings';

const VALUES_NAME = /(?:^|[-_.])values(?:[-_.][\w.-]*)?\.ya?ml$/i;
const VALUES_FOLDER = /^(?:helm[-_]?)?values$/i;
const TAKES_VALUES = /valuesFrom|valuesFile|valueFiles|ValuesFiles/;

const PERSISTENCE_BLOCK = /^ *(?:persistence|persistentVolume|volumeClaimTemplate):[ \t\r]*$/m;
const MANIFEST = /^(?:- +)?["']?(?:apiVersion|kind)["']?:/m;

export const hasValuesName = (uri: string): boolean =>
  /\.ya?ml$/.test(uri) && (VALUES_NAME.test(fileNameOf(uri)) || VALUES_FOLDER.test(fileNameOf(folderOf(uri))));

/** The `wiki` of `wiki.values.yaml` or `values-wiki.yaml`. */
export const chartNameIn = (uri: string): string =>
  fileNameOf(uri)
    .replace(/\.ya?ml$/, '')
    .replace(/[-_.]?values[-_.]?/i, '');

/** By its name, or else by a block about persistence outside any manifest. */
export function isValuesFile(file: SourceFile): boolean {
  const { uri } = file;
  if (!/\.ya?ml$/.test(uri)) return false;
  if (hasValuesName(uri)) return true;
  return !MANIFEST.test(file.text) && PERSISTENCE_BLOCK.test(file.text) && !uri.includes('/templates/');
}

/** A release beside the file takes its values, and declares more exactly what they mean. */
function isTakenByNeighbour({ uri, files }: Surroundings): boolean {
  const name = decodeURIComponent(fileNameOf(uri));
  const mention = new RegExp(`(?:^|[\\s"'=[]|\\s\\./)${name.replace(/[^\w-]/g, '\\$&')}(?![\\w./-])`, 'm');
  const texts = files.list(folderOf(uri)).flatMap((other) => (other !== uri && files.get(other)?.text) || []);
  return texts.some((text) => TAKES_VALUES.test(text)) && texts.some((text) => mention.test(text));
}

/** Undefined where a release takes the file, or it holds no values. */
export function releaseOfValuesFile(
  { uri }: SourceFile,
  rows: readonly Row[],
  around: Surroundings,
): (WrittenRelease & { isGuess: boolean }) | undefined {
  const layers = around.valuesIn(uri);
  const at = fieldOf(layers[0]);
  if (!at.present || (at.get('apiVersion').present && at.get('kind').present) || isTakenByNeighbour(around))
    return undefined;
  const own = folderOf(uri);
  const above = folderOf(folderOf(uri));
  const isInSubfolder = VALUES_FOLDER.test(fileNameOf(own));
  const folder = [own, ...(isInSubfolder ? [above] : [])].find((one) => around.files.get(`${one}/Chart.yaml`));
  const chart = [chartNameIn(uri), fileNameOf(own)].find((name) => rowForChart(rows, name, ''));
  return { at, chart, repository: '', folder, name: UNKNOWN_RELEASE, namespace: undefined, layers, isGuess: !folder };
}

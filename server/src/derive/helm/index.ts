// What a front end needs in order to run Helm for the engine.
import { toJson } from '../../syntax/nodes';
import { parse } from '../../syntax/parse';

export { CLASS_KEYS, isStorageKey, keyMeant, USUAL_KEYS } from '../declarations/ignored-keys';
export type { BuiltRelease } from './built-release';
export { answerUriOf } from './exchange';
export type {
  ChartAddress,
  ChartFolder,
  Feed,
  RenderOutcome,
  RemoteChart,
  RenderAnswer,
  RenderedDocument,
  RenderRequest,
  ValueSteps,
  Unavailable,
  UnreadValue,
} from './exchange';

/** One YAML document as plain data, read as Helm reads it. */
export function plainValueOf(text: string): unknown {
  const { root } = parse(text);
  return root && toJson(root);
}

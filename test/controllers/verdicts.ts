// What the real controllers did in each scenario, as `npm run test:controllers` recorded it.
import { readFileSync, writeFileSync } from 'node:fs';

const FILE = new URL('verdicts.jsonl', import.meta.url);

/**
 * One for each scenario and release. `lost` names the claims that any of its `runs` deleted or replaced,
 * `fails` says that a controller could not apply the commit, and `digest` stands for the scenario's files.
 */
export const readVerdicts = () =>
  readFileSync(FILE, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

const keyOf = ({ scenario, release }) => `${scenario} ${release}`;

/** A loss that was seen once stays on record for as long as the scenario's files do not change. */
export function recordVerdict(verdict) {
  const earlier = readVerdicts().find((other) => keyOf(other) === keyOf(verdict));
  if (earlier?.digest === verdict.digest && earlier.lost.length > verdict.lost.length) return;
  const verdicts = [...readVerdicts().filter((other) => keyOf(other) !== keyOf(verdict)), verdict];
  verdicts.sort((one, other) => keyOf(one).localeCompare(keyOf(other), 'en', { numeric: true }));
  writeFileSync(FILE, verdicts.map((one) => `${JSON.stringify(one)}\n`).join(''));
}

/** `lost`, `fails` or `kept`. A loss under any release counts. */
export function resultOf(verdicts) {
  if (verdicts.some(({ lost }) => lost.length > 0)) return 'lost';
  return verdicts.some(({ fails }) => fails) ? 'fails' : 'kept';
}

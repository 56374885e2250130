/** KUBESTOW_SEED tries other cases than CI's. */
export const SEED = Number(process.env.KUBESTOW_SEED ?? 1);

/** Repeatable numbers from 0 up to 1. */
export function seededRandom(seed = SEED) {
  let state = BigInt(seed);
  return () => {
    state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n);
    return Number(state >> 32n) / 2 ** 32;
  };
}

// scripts/generate-validators.ts writes the code beside this file.
import type { ValidateFunction } from 'ajv';

/** For one item of `declarations` in `.kubestow.yaml`. */
export const validateRow: ValidateFunction;

/** For one item of `policies`. */
export const validatePolicy: ValidateFunction;

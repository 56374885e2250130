// scripts/generate-validators.ts writes the code beside this file.
import type { ValidateFunction } from 'ajv';

/** By the name of a root type. */
export const validators: Readonly<Record<string, ValidateFunction | undefined>>;

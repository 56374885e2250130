import { driverRules } from '.';

export const DRIVER_RULES = Object.fromEntries(
  driverRules.checks.flatMap(({ rules }) => rules).map((rule) => [rule.code, rule]),
);

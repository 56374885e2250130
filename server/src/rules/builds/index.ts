import type { RuleGroup } from '../rule';

export const buildRules: RuleGroup = { title: 'Kustomize, Flux and Argo CD', checks: [] };

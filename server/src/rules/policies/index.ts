// What a team's policy finds wrong with a claim. The API server accepts such a claim, whatever the severity.
import { ifAppIsRemoved } from '../../account/if-removed';
import { backupsOf } from '../../cluster/backups';
import { classNameOf } from '../../cluster/binding/claim-class';
import { claimNamesOf, isSetTemplate } from '../../cluster/claim-names';
import { policyOf } from '../../cluster/updates/reclaim';
import { declarationOf } from '../../derive/declarations/declaration';
import { classField, sizeField } from '../../model/binding-spec';
import type { KubeObject } from '../../model/objects';
import { listed, quoted } from '../../text/wording';
import type { ObjectLookup } from '../../workspace/object-lookup';
import type { Workspace } from '../../workspace/workspace';
import type { FindingInput, Rule, RuleGroup } from '../rule';
import type { TeamPolicy } from './policy';

const policyRule = (code: string, summary: string, key: string): Rule => ({
  code,
  severity: 'error',
  summary,
  description: `It is off until a [policy](policies.md) sets ${key}, and has that policy's severity. The API server accepts the claim.`,
});

const wrongClass = policyRule(
  'policy-class',
  "A claim's class is not one that your team allows, or is not named.",
  '`allowedClasses` or `requireClass`',
);
const tooLarge = policyRule('policy-size', 'A claim requests more than your team allows.', '`maxSize`');
const notKept = policyRule(
  'policy-data-survives',
  "Your team requires that data survives its app's removal, and the files do not show that it does.",
  '`requireDataSurvives`',
);
const notBackedUp = policyRule(
  'policy-backup',
  'Your team requires a backup, and the files show none for this claim.',
  '`requireBackup`',
);

export const policyRules: RuleGroup = {
  title: "A team's policies",
  checks: [],
  rules: [wrongClass, tooLarge, notKept, notBackedUp],
};

export interface PolicySubject {
  readonly claim: KubeObject;
  readonly lookup: ObjectLookup;
  readonly workspace: Workspace;
}

export interface Violation extends Pick<FindingInput, 'at' | 'message' | 'related'> {
  readonly rule: Rule;
}

type Requirement = (policy: TeamPolicy, subject: PolicySubject) => Violation | undefined;

const checkClass: Requirement = ({ allowedClasses, requireClass }, { claim, lookup }) => {
  const at = classField(claim);
  const name = classNameOf(claim, lookup);
  const violation = (message: string): Violation => ({ rule: wrongClass, at, message });
  const choices = allowedClasses ? ` Use ${listed(allowedClasses.map(quoted))}.` : '';
  if (requireClass && at.absent) return violation(`This claim names no class, and a policy requires one.${choices}`);
  if (!allowedClasses || (name !== undefined && allowedClasses.includes(name))) return undefined;
  if (!at.absent)
    return name === undefined ? undefined : violation(`A policy does not allow the class ${quoted(name)}.${choices}`);
  const outcome =
    name === undefined ? 'which these files do not show' : `${quoted(name)}, which a policy does not allow`;
  return violation(`This claim gets the cluster's default class, ${outcome}.${choices}`);
};

const checkSize: Requirement = ({ maxSize }, { claim }) => {
  const at = sizeField(claim);
  if (!maxSize || !at.quantity || at.quantity.compare(maxSize) <= 0) return undefined;
  return {
    rule: tooLarge,
    at,
    message: `This claim requests ${at.quantityText}, and a policy allows at most ${maxSize.text}.`,
  };
};

/** A cache and an ephemeral volume are meant to go. */
const isScratch = (claim: KubeObject): boolean =>
  declarationOf(claim)?.isTemporary === true || (claim.owner !== undefined && !isSetTemplate(claim));

const checkSurvival: Requirement = ({ requireDataSurvives }, { claim, lookup, workspace }) => {
  if (!requireDataSurvives || isScratch(claim)) return undefined;
  // Asking this lookup notes the class or volume, so that the claim is checked again when that changes.
  const reclaim = policyOf(claim, lookup);
  const { data, text } = ifAppIsRemoved(workspace, claim) ?? {};
  if (data !== 'lost' && data !== 'may-be-lost') return undefined;
  const fate = data === 'lost' ? 'is lost' : 'may be lost';
  return {
    rule: notKept,
    at: claim.root.at('metadata.name'),
    message: `This claim's data ${fate} if its app is removed, and a policy requires that it survives. ${text}`,
    related: reclaim && [
      { object: reclaim.holder, at: reclaim.field, message: `The reclaim policy is ${reclaim.value}.` },
    ],
  };
};

const checkBackup: Requirement = ({ requireBackup }, { claim, lookup }) => {
  if (!requireBackup || isScratch(claim)) return undefined;
  const names = claimNamesOf(claim);
  const index = names.findIndex((name) => backupsOf(claim, name, lookup).length === 0);
  if (index < 0) return undefined;
  const name = names[index];
  const message = `A policy requires a backup of ${claim.owner && name ? quoted(name) : 'this claim'}, and there is none in these files.`;
  return { rule: notBackedUp, at: claim.root.at('metadata.name'), message };
};

export const violationsOf = (policy: TeamPolicy, subject: PolicySubject): Violation[] =>
  [checkClass, checkSize, checkSurvival, checkBackup].flatMap((check) => check(policy, subject) ?? []);

/** A finding of a policy says nothing about what the API server does. */
export const isPolicyCode = (code: string): boolean => policyRules.rules?.some((rule) => rule.code === code) === true;

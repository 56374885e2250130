// Updates that the API server refuses.
import type { JudgedRefusal, Outcome } from '../../account/outcome';
import { subjectOf } from '../../account/wording';
import { fieldAt } from '../../model/field-steps';
import { capitalised } from '../../text/wording';
import type { Rule, Severity } from '../rule';
import type { ChangeCheck, ChangeFinding } from './finding';

const immutableField: Rule = {
  code: 'immutable-field',
  severity: 'error',
  summary: 'An edit changes a field that cannot change once the object exists.',
  description:
    'The API server refuses the update. Deleting the object to get past that can lose its data: follow the route that the finding gives, which sets the reclaim policy to `Retain` first. It is a warning where the answer depends on what the cluster or a chart has filled in.',
};

const claimShrinks: Rule = {
  code: 'claim-shrinks',
  severity: 'error',
  summary: 'An edit lowers the size of a claim.',
  description:
    'A volume cannot shrink, so the API server refuses the update. From 1.32 a request may be lowered after a failed expansion, as long as it stays above `status.capacity`; only a dump shows that. To get a smaller volume, copy the data to a new claim.',
};

const resizeNotAllowed: Rule = {
  code: 'resize-not-allowed',
  severity: 'error',
  summary: 'An edit grows a claim whose class does not allow expansion.',
  description:
    'The API server lets a claim grow only if it has a class and that has `allowVolumeExpansion: true`. It is a warning where the files suggest that there is no such class, and information where they do not show the class.',
};

const RULES: Partial<Record<JudgedRefusal['reason'], Rule>> = { shrinks: claimShrinks, grows: resizeNotAllowed };

const SEVERITIES: Record<JudgedRefusal['likelihood'], Severity | undefined> = {
  certain: undefined,
  likely: 'warning',
  possible: 'warning',
  unlikely: 'info',
};

export function refusalFinding(outcome: Outcome, refusal: JudgedRefusal): ChangeFinding {
  const { edit, steps, reason, likelihood, text } = refusal;
  const finding = {
    rule: RULES[reason] ?? immutableField,
    outcome,
    refusal,
    detail: text,
    severity: SEVERITIES[likelihood],
  };
  if (refusal.at)
    return { ...finding, at: refusal.at, headline: `${capitalised(subjectOf(edit.before))} cannot be replaced.` };
  const was = fieldAt(edit.before.root, steps);
  const restore = { value: edit.isDump || was.present ? refusal.was : undefined };
  return { ...finding, at: fieldAt(edit.after.root, steps), was, restore };
}

export const checkRefusals: ChangeCheck = {
  rules: [immutableField, claimShrinks, resizeNotAllowed],
  run(outcome) {
    const { action, change, refusals, before, cause, trigger, holdsData } = outcome;
    // An object that is replaced is not updated.
    if (change === 'replacement') return [];
    if (action !== 'refused' || refusals.length > 0) return refusals.map((one) => refusalFinding(outcome, one));
    // An operator refuses to give the claim up.
    if (!before || !cause || !holdsData) return [];
    const headline = `${capitalised(subjectOf(before))} cannot be taken away.`;
    return [{ ...trigger, rule: immutableField, outcome, headline, detail: cause.text, tellsCause: true }];
  },
};

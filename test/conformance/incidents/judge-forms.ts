// Holds what Kubestow makes of kubectl's other forms to the cause that the dump of the same state gives.
import assert from 'node:assert/strict';
import { riskyStepsOf, unguarded } from '../../status/risky-advice';
import { reportOf } from '../../status/support';
import { FORMS, sessionOf } from './forms';
import { HEALTHY } from './healthy';
import { STUCK_CLAIMS } from './stuck-claims';
import { STUCK_PODS } from './stuck-pods';

export const RECORDED_FORMS = new URL('../../data/status/printed-1.34.json', import.meta.url);

const STUCK = { ...STUCK_CLAIMS, ...STUCK_PODS };

// A Pending claim's request and access modes are in no form, and nor is that a volume is absent from a list with no rows.
const IN_NO_FORM = ['wrong-mode', 'local-elsewhere', 'named-missing'];
// These need a CSINode, a class's topology or the claim's volumes beside the Events.
const NEED_MORE_KINDS = [...IN_NO_FORM, 'no-driver', 'driver-elsewhere', 'class-topology', 'too-small'];
const NOT_IN_EVENTS = [...NEED_MORE_KINDS, 'pinned-pod'];
const IN_TABLES = ['misspelt-class', 'no-default', 'lost', 'restored', 'terminating'];
const allBut = (shown) => Object.keys(STUCK).filter((scenario) => !shown.includes(scenario));

/** The scenarios whose cause a form does not show. */
const NOT_SHOWN = {
  descriptions: IN_NO_FORM,
  'descriptions of claims and pods': [...NEED_MORE_KINDS, 'set-quota'],
  tables: allBut(IN_TABLES),
  'wide tables': allBut([...IN_TABLES, 'named-mismatch']),
  'get events': NOT_IN_EVENTS,
  'wide events': NOT_IN_EVENTS,
  events: NOT_IN_EVENTS,
  'tables and events': NOT_IN_EVENTS.filter((scenario) => scenario !== 'too-small'),
};

/** Where one cause has other words, or another rule, when only the binder's Event tells of it. */
const IN_OTHER_WORDS = {
  'named-mismatch': /volumeMode/,
  'named-released': /already bound to a different claim/,
  'no-cpu': /Insufficient cpu/,
};

/** Causes that only pass on the scheduler's words, or that list the possible ones. */
const UNDECIDED =
  /There could be no free volume|The scheduler finds no node for|because of its storage\. It says|no free one fits the claim/;

/** Matches a row of a warning that is at most 30 seconds old. Nothing tells it from that of a trouble that lasts. */
const FRESH_WARNING = /^\S+ +(?:[12]?\d|30)s .*Warning/m;

const problemsOf = (entries) => entries.flatMap(({ problems }) => problems);
const stuckIn = ({ troubled }) => problemsOf(troubled.filter(({ state }) => state === 'stuck'));
const hasFetch = ({ next }) => next.some(({ command }) => /^kubectl (?:get|describe) /.test(command ?? ''));

function judgeStuck(report, form, scenario) {
  const isDumpsCause = ({ code, cause }) =>
    scenario in IN_OTHER_WORDS ? IN_OTHER_WORDS[scenario].test(cause) : code === STUCK[scenario].code;
  // Whether an Event is told as history depends on how long ago the suite caused it.
  const history = problemsOf(report.troubled).filter(({ summary }) => summary.startsWith('Was '));
  const stuck = [...stuckIn(report), ...history];
  const others = stuck.filter((problem) => !isDumpsCause(problem));
  assert.deepEqual(
    others.filter(({ cause }) => !UNDECIDED.test(cause)),
    [],
    `${scenario} gets another cause`,
  );
  if (!NOT_SHOWN[form].includes(scenario)) assert.ok(stuck.some(isDumpsCause), `${scenario} lacks its cause`);
  else if (report.troubled.length > 0)
    assert.ok(problemsOf(report.troubled).some(hasFetch), `${scenario} lacks the command that settles it`);
}

function judgeHealthy(report, form, scenario, session) {
  if (FORMS[form].length === 1 && FRESH_WARNING.test(session)) return;
  assert.deepEqual(stuckIn(report), [], `${scenario} is healthy`);
}

export async function judgeForms(t, printed) {
  for (const form of Object.keys(FORMS)) {
    await t.test(form, () => {
      for (const scenario of [...Object.keys(STUCK), ...Object.keys(HEALTHY)]) {
        const session = sessionOf(printed, form, scenario);
        const report = reportOf(session);
        const hasOutput = /^[^$\n]/m.test(session);
        assert.equal(report.unread.length, hasOutput ? 0 : 1, `${scenario}: ${report.unread[0]?.message}`);
        assert.deepEqual(unguarded(riskyStepsOf(report)), []);
        (scenario in STUCK ? judgeStuck : judgeHealthy)(report, form, scenario, session);
      }
    });
  }
}

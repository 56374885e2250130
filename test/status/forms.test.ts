// What kubectl 1.34 printed for the states of test/conformance/incidents.suite.ts, which records it with UPDATE_GOLDEN=1.
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { judgeForms, RECORDED_FORMS } from '../conformance/incidents/judge-forms';

test("each of kubectl's other forms gives the dump's cause or none", (t) =>
  judgeForms(t, JSON.parse(readFileSync(RECORDED_FORMS, 'utf8'))));

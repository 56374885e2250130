// The form of routes. test/controllers/routes.suite.ts follows the same ones in a cluster.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { routeLines, routeMarkdown } from '../../server/src/rules/routes/route';
import { routeOf } from '../controllers/plans';
import { ROUTE_CASES } from '../controllers/scenarios/routes';
import { claim, plan, statefulSet, storageClass, yaml } from './support';

const routeFor = (before, after) => plan(yaml(...before), yaml(...after)).entries.find(({ route }) => route).route;
const textOf = (route) => routeLines(route).join('\n');

test('under GitOps, a route suspends before it deletes anything, and resumes last', () => {
  for (const routeCase of ROUTE_CASES) {
    const name = `${routeCase.tool}: ${routeCase.name}`;
    const { title, steps } = routeOf(routeCase) ?? {};
    assert.equal(title, routeCase.title, name);
    if (!steps.some(({ commands }) => /kubectl delete/.test(commands?.join()))) continue;
    const suspending = steps.findIndex(({ text }) => text.startsWith('Suspend'));
    assert.ok(suspending >= 0 && steps.slice(0, suspending).every(({ commands }) => !commands), name);
    assert.match(steps.at(-1).text, /^Resume/, name);
  }
});

test('the route for 500 replicas is no longer than that for two', () => {
  const removal = (replicas) => {
    const policy = { persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete' } };
    return routeFor(
      [statefulSet('db', [claim('data')], { replicas, ...policy }), storageClass('a')],
      [storageClass('a')],
    );
  };
  assert.deepEqual(removal(500).steps[0].commands, removal(2).steps[0].commands);
});

test('a name that Kubernetes does not allow never reaches a shell', () => {
  const route = routeFor([claim('notes')], [claim("a'; echo $(b)")]);
  assert.match(textOf(route), /"claimRef":\{"name":"NAME"/);
  assert.doesNotMatch(textOf(route), /echo/);
});

test('the text of a step stays text in Markdown', () => {
  const markdown = routeMarkdown({ title: 'Keep', steps: [{ text: 'Edit [a](b)\n# <c>.yaml' }] });
  assert.equal(markdown, '### Keep\n\n1. Edit \\[a\\](b) # \\<c\\>.yaml');
});

import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { isStopped } from '../../server/src/plan';
import { planPreview } from '../../server/src/pulumi/preview/plan';
import { Service } from '../../server/src/service';

export const RECORDED_EDITS = fileURLToPath(new URL('../data/pulumi-edits.jsonl', import.meta.url));

const URI = 'file:///project/preview.json';

/** `preview` is what Pulumi prints, as text or parsed. */
export function attemptPlan(preview, acknowledged) {
  const service = new Service();
  const text = typeof preview === 'string' ? preview : JSON.stringify(preview, undefined, 4);
  service.apply([{ uri: URI, text }], ['file:///project']);
  return planPreview(service.view(URI), { projectFolder: 'file:///project', acknowledged });
}

export function planOfPreview(preview) {
  const result = attemptPlan(preview);
  assert.ok(result.ok, result.message);
  return result.plan;
}

export const isStoppedByPlan = (preview) => isStopped(planOfPreview(preview));

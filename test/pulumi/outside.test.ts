// A whole GitOps repository of someone else's, which is read in place.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { globSync } from 'tinyglobby';
import otherKinds from '../../schemas/sdk-kinds.json';
import { convert } from '../../server/src/pulumi/convert';
import { Service } from '../../server/src/service';
import { CORPUS } from '../support/fixtures';

const REPOSITORY = join(CORPUS, '../outside/onedr0p-home-ops');
const skip = existsSync(REPOSITORY) ? false : `there is no repository at ${REPOSITORY}`;

test("every claim of a real repository's Flux builds is in its app's program", { skip }, (t) => {
  const service = new Service();
  const paths = globSync('**/*.{yaml,yml,json}', { cwd: REPOSITORY });
  service.apply(
    paths.map((path) => ({ uri: `file:///repo/${path}`, text: readFileSync(join(REPOSITORY, path), 'utf8') })),
    ['file:///repo'],
  );
  const workspace = service.snapshot;
  const claims = [...workspace.objects()].filter(({ kind, build }) => kind === 'PersistentVolumeClaim' && build);
  assert.ok(claims.length >= 27, `only ${claims.length} claims`);
  for (const claim of claims) {
    const { folder } = workspace.buildOf(claim.build);
    const sources = paths
      .filter((path) => `file:///repo/${path}`.startsWith(`${folder}/`))
      .map((name) => ({ name, file: service.view(`file:///repo/${name}`), found: true }));
    const conversion = convert({ sources, folders: [folder] }, { language: 'typescript', all: true }, otherKinds);
    assert.ok(conversion.ok, `${folder}: ${conversion.messages[0]?.message}`);
    const maker = claim.declaredBy?.root ?? (claim.owner ?? claim).root;
    const [kind, name] = [maker.get('kind'), maker.at('metadata.name')].map((field) => field.string);
    const type = kind === 'HelmRelease' ? `helm.v3.Release\\(|kind: "${kind}"` : `${kind}\\(|kind: "${kind}"`;
    const declarations = conversion.program.text.split(/^const /m).filter((text) => new RegExp(type).test(text));
    const declaration = declarations.find((text) => text.includes(`name: "${name}"`));
    assert.match(declaration ?? `${kind} ${name} is missing`, /protect: true/);
    assert.ok(declaration.includes(claim.root.at('spec.resources.requests.storage').string), `${name} lacks its size`);
  }
  t.diagnostic(`${claims.length} claims`);
});

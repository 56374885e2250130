import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { PULUMI_LANGUAGES } from '../../server/src/pulumi';
import { kotlinFunction } from '../../server/src/pulumi/print/kotlin';
import { pythonMember } from '../../server/src/pulumi/print/python';
import { Sdk } from '../../server/src/pulumi/sdk';
import { sdkClasses } from '../sdks/support/listing';
import { claim, codeIn, converted, documents, readFixture } from './support';

const linked = readFixture('linked.yaml');

for (const language of PULUMI_LANGUAGES) {
  test(`${language} reads as its golden file (UPDATE_GOLDEN=1 rewrites it)`, () => {
    const golden = new URL(`golden/${language}.txt`, import.meta.url);
    if (process.env.UPDATE_GOLDEN) writeFileSync(golden, codeIn(language, linked));
    assert.equal(codeIn(language, linked), readFileSync(golden, 'utf8'));
  });
}

// Go's compiler and Python's linter see to theirs in test/sdks.
test('TypeScript, Java and Kotlin import only what they use', () => {
  const objects = linked.split('---\n').filter((text) => /^kind: (?!Deployment)/m.test(text));
  const texts = [documents(...objects.filter((text) => !/^status:/m.test(text))), ...objects];
  for (const language of ['typescript', 'java', 'kotlin']) {
    for (const options of [{}, { sdk: 3 }, { patch: true }]) {
      for (const code of texts.map((text) => codeIn(language, text, options))) {
        const body = code.replace(/^import .*|\/\/.*/gm, '');
        const names = code.match(/^import .*/gm).map((line) => /as (\w+)|(\w+);?$/.exec(line).slice(1).join(''));
        for (const name of names) assert.match(body, new RegExp(`\\b${name}\\b`), `${language} does not use ${name}`);
      }
    }
  }
});

test('a large program is split into methods that the JVM can hold', () => {
  const text = documents(
    ...Array.from({ length: 120 }, (_, index) =>
      claim(`c${index}`, '  dataSource: {kind: PersistentVolumeClaim, name: c0}\n'),
    ),
  );
  assert.match(codeIn('java', text), /private static PersistentVolumeClaim c0Claim;[^]*part3\(ctx\);/);
  assert.match(
    codeIn('kotlin', text),
    /private lateinit var c0Claim: PersistentVolumeClaim[^]*private suspend fun part3\(\)/,
  );
});

test('each project has its dependency file, for the SDK that was asked for', () => {
  const files = {
    typescript: 'package.json',
    python: 'requirements.txt',
    go: 'go.mod',
    kotlin: 'pom.xml',
    java: 'pom.xml',
    csharp: 'shop.csproj',
    yaml: 'Pulumi.yaml',
  };
  for (const language of PULUMI_LANGUAGES) {
    const { project, program } = converted(claim('a'), { language, sdk: 3, patch: true, projectName: 'Shop' });
    const textOf = (path) => project.find((file) => file.path === path).text;
    assert.match(textOf(files[language]), /3\.30\.2/);
    assert.match(textOf('Pulumi.yaml'), /^name: shop\nruntime:[^]*kubernetes:enableServerSideApply/);
    assert.equal(textOf(program.path), program.text);
  }
});

test("the converter's table and naming rules agree with the listing of the SDKs", () => {
  for (const release of ['3.30.2', '4.23.0', '4.32.0']) {
    const sdk = new Sdk(release);
    const { resources, types } = sdkClasses(release);
    for (const entry of [...resources, ...types]) {
      const { fields } = entry.token ? sdk.resource(entry.apiVersion, entry.name) : sdk.type(entry.key);
      if (entry.kotlin?.function) assert.equal(kotlinFunction(entry.name), entry.kotlin.function);
      for (const { name, shape, required = false, python } of entry.properties) {
        assert.deepEqual([fields.get(name), pythonMember(name)], [{ shape, required }, python], `${entry.key}.${name}`);
      }
    }
  }
});

import { delimiter, join } from 'node:path';
import { condaEnvironment } from '../../../scripts/lib/tools.mjs';
import { kotlinDsl } from '../stand-ins/kotlin';
import { environment, run, writeFiles } from '../support/programs';
import { javaClassPath, resolveWithMaven, runOnJvm } from './java';

const RELEASES = { 3: '3.30.2', 4: '4.23.0' };

async function assertKtlint(root, paths) {
  const artifact = 'com.pinterest.ktlint:ktlint-cli:1.8.0:jar:all';
  const folder = await environment('ktlint', artifact, (cwd) =>
    resolveWithMaven('copy', [`-Dartifact=${artifact}`, '-DoutputDirectory=.'], cwd),
  );
  writeFiles(root, [{ path: '.editorconfig', text: 'root = true\n[*.kt]\nktlint_code_style = intellij_idea\n' }]);
  await run('java', ['-XX:TieredStopAtLevel=1', '-jar', join(folder, 'ktlint-cli-1.8.0-all.jar'), ...paths], {
    cwd: root,
  });
}

/** Compiles `sources` against the stand-ins for an SDK. Resolves to the class path that `output` then needs. */
export async function compileKotlin(folder, sdk, output, sources) {
  // It runs on the machine's own Java.
  const home = join(condaEnvironment('kotlin', ['kotlin=2.3.20'], ['--no-deps']), '../libexec/kotlin');
  const runtime = ['kotlin-stdlib.jar', 'kotlinx-coroutines-core-jvm.jar'].map((jar) => join(home, 'lib', jar));
  const compile = (cwd, classPath, jar, paths) =>
    run(join(home, 'bin/kotlinc'), ['-nowarn', '-cp', classPath, '-d', jar, ...paths], {
      cwd,
      env: { JAVA_OPTS: '-Xmx4g -XX:+UseSerialGC -XX:TieredStopAtLevel=1' },
    });
  const release = RELEASES[sdk];
  const base = [await javaClassPath(release), ...runtime].join(delimiter);
  const dsl = kotlinDsl(release);
  const standIns = await environment(`kotlin-dsl-${release}`, [dsl, base], (cwd) =>
    compile(cwd, base, 'dsl.jar', writeFiles(cwd, dsl)),
  );
  const classPath = join(standIns, 'dsl.jar') + delimiter + base;
  await compile(folder, classPath, output, sources);
  return classPath;
}

export async function kotlin(programs, root) {
  await assertKtlint(
    root,
    programs.map(({ path }) => path),
  );
  const classPaths = {};
  for (const sdk of [3, 4]) {
    // A package each lets one run of the compiler take them all.
    const renamed = programs
      .filter((program) => program.sdk === sdk)
      .map(({ label, conversion }) => ({
        path: `sources/${label}/Main.kt`,
        text: conversion.program.text.replace('package myproject', `package ${label}`),
      }));
    const classPath = await compileKotlin(root, sdk, `${sdk}.jar`, writeFiles(root, renamed));
    classPaths[sdk] = join(root, `${sdk}.jar`) + delimiter + classPath;
  }
  return ({ label, sdk, config }) => runOnJvm(classPaths[sdk], `${label}.MainKt`, config);
}

import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { coordinates, PULUMI_JAVA } from '../../../server/src/pulumi/print/jvm';
import { javaAdditions } from '../stand-ins/java';
import { underMocks } from '../support/monitor';
import { environment, run, SDKS_DIRECTORY, writeFiles } from '../support/programs';

export const maven = (args, options) =>
  run('mvn', ['-B', '-q', `-Dmaven.repo.local=${join(SDKS_DIRECTORY, 'm2')}`, ...args], options);

let lastResolution = Promise.resolve();

/** Runs a goal of the dependency plugin. Two Mavens must not fill one repository at once. */
export function resolveWithMaven(goal, args, cwd) {
  const resolve = () => maven([`org.apache.maven.plugins:maven-dependency-plugin:3.8.1:${goal}`, ...args], { cwd });
  return (lastResolution = lastResolution.then(resolve, resolve));
}

async function realSdk(version) {
  const dependency = [PULUMI_JAVA, `com.pulumi:kubernetes:${version}`]
    .map((artifact) => `<dependency>${coordinates(artifact).join('')}</dependency>`)
    .join('');
  const text = `<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId><version>1</version><dependencies>${dependency}</dependencies></project>`;
  const folder = await environment(`java-${version}`, text, (cwd) => {
    writeFiles(cwd, [{ path: 'pom.xml', text }]);
    return resolveWithMaven('build-classpath', ['-Dmdep.outputFile=classpath'], cwd);
  });
  return readFileSync(join(folder, 'classpath'), 'utf8');
}

/** The class path of an SDK's release: the real 3.30.2, or the real 4.0.0 with stand-ins for what came later. */
export async function javaClassPath(release) {
  if (release === '3.30.2') return realSdk(release);
  const base = await realSdk('4.0.0');
  const sources = javaAdditions(release);
  const additions = await environment(`java-additions-${release}`, sources, (cwd) =>
    run('javac', ['-cp', base, '-d', 'classes', ...writeFiles(cwd, sources)], { cwd }),
  );
  return join(additions, 'classes') + delimiter + base;
}

export const runJava = (classPath, mainClass, env) =>
  run('java', ['-XX:TieredStopAtLevel=1', '-cp', classPath, mainClass], { env });

export const runOnJvm = (classPath, mainClass, config) =>
  underMocks((env) => runJava(classPath, mainClass, env), config);

export function java() {
  return async ({ folder: cwd, path, sdk, config }) => {
    // The project as written, started as Pulumi starts it.
    if (sdk === 3) return underMocks((env) => maven(['compile', 'exec:java'], { cwd, env }), config);
    const classPath = await javaClassPath('4.32.0');
    await run('javac', ['--release', '11', '-encoding', 'UTF-8', '-cp', classPath, '-d', 'classes', path], { cwd });
    return runOnJvm(join(cwd, 'classes') + delimiter + classPath, 'myproject.App', config);
  };
}

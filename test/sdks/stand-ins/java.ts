// Java classes for what the SDK has gained since 4.0.0. They go before the real 4.0.0 on the class path.
import { sdkClasses } from '../support/listing';

const IMPORTS =
  'import com.pulumi.core.Output; import com.pulumi.core.annotations.Import; import com.pulumi.resources.*; import java.util.*;';
const SCALARS = { string: 'String', integer: 'Integer', boolean: 'Boolean' };

export const javaElement = ({ type, element }) => (type ? `${type.java.package}.${type.java.args}` : SCALARS[element]);
const source = (home, name, body) => ({
  path: `${home.replaceAll('.', '/')}/${name}.java`,
  text: `package ${home};\n${IMPORTS}\n${body}\n`,
});

function argsClass({ java: { package: home, args }, properties }, more = {}) {
  const fields = [];
  const setters = [];
  for (const property of properties) {
    const [member] = property.java;
    const element = javaElement(property);
    let type = element;
    if (property.isList) type = `List<${element}>`;
    if (property.isMap) type = `Map<String, ${element}>`;
    fields.push(
      `@Import(name = "${property.name}", required = ${property.required ?? false}) Output<${type}> ${member};`,
    );
    setters.push(
      `public Builder ${member}(Output<${type}> value) { built.${member} = value; return this; }`,
      `public Builder ${member}(${type} value) { return ${member}(Output.of(value)); }`,
      property.isList ? `public Builder ${member}(${element}... values) { return ${member}(List.of(values)); }` : '',
    );
  }
  return source(
    home,
    args,
    `
    public final class ${args} extends ResourceArgs {
      ${fields.join('\n')}
      ${more.fields ?? ''}
      public static Builder builder() { return new Builder(); }
      public static final class Builder {
        private final ${args} built = new ${args}();
        ${setters.join('\n')}
        ${more.setters ?? ''}
        public ${args} build() { return built; }
      }
    }`,
  );
}

function resourceClass(home, name, token, prepared) {
  return source(
    home,
    name,
    `
    public class ${name} extends com.pulumi.resources.CustomResource {
      public ${name}(String name, ${name}Args args) { this(name, args, null); }
      public ${name}(String name, ${name}Args args, CustomResourceOptions options) { super(${token}, name, prepare(args), options); }
      private static ${name}Args prepare(${name}Args args) { ${prepared} return args; }
    }`,
  );
}

function customResource(suffix, { types, resources }) {
  const home = 'com.pulumi.kubernetes.apiextensions';
  const name = `CustomResource${suffix}`;
  const text = (key) => ({ name: key, java: [key], element: 'string' });
  const metadata = {
    name: 'metadata',
    java: ['metadata'],
    type: types.find(({ key }) => key === `meta/v1:ObjectMeta${suffix}`),
  };
  // The real class makes a field for each of its otherFields at run time.
  const others = new Set([
    ...resources.flatMap(({ properties }) => properties.map((property) => property.name)),
    'driver',
    'driverName',
    'data',
    'deletionPolicy',
  ]);
  for (const key of ['apiVersion', 'kind', 'metadata']) others.delete(key);
  const more = {
    fields: [...others].map((key) => `@Import(name = "${key}") Output<Object> ${key};`).join('\n'),
    setters: `public Builder otherFields(Map<String, ?> fields) {
      ${[...others].map((key) => `built.${key} = Output.ofNullable((Object) fields.get("${key}"));`).join('\n')}
      return this;
    }`,
  };
  const known = (key) => `com.pulumi.test.PulumiTest.extractValue(args.${key})`;
  return [
    argsClass(
      { java: { package: home, args: `${name}Args` }, properties: [text('apiVersion'), text('kind'), metadata] },
      more,
    ),
    resourceClass(home, name, `"kubernetes:" + ${known('apiVersion')} + ":" + ${known('kind')} + "${suffix}"`, ''),
  ];
}

export function javaAdditions(release) {
  const classes = sdkClasses(release);
  const changed = (list) => list.filter(({ changedSince3 }) => changedSince3);
  return [
    ...changed(classes.types).map((type) => argsClass(type)),
    ...changed(classes.resources).flatMap((resource) => [
      argsClass(resource),
      resourceClass(
        resource.java.package,
        resource.name,
        `"${resource.token}"`,
        `args.apiVersion = Output.of("${resource.apiVersion}"); args.kind = Output.of("${resource.kind}");`,
      ),
    ]),
    ...['', 'Patch'].flatMap((suffix) => customResource(suffix, classes)),
  ];
}

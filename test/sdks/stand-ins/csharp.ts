// The .NET SDK's classes, made from the listing.
import { STATUSES } from '../support/expected';
import { sdkClasses } from '../support/listing';

const SCALARS = { string: 'string', integer: 'int', boolean: 'bool', 'int-or-string': 'int, string' };
const inputClass = ({ csharp }) => `global::${csharp.namespace}.${csharp.args}`;

function member(property) {
  const { name, type, isList, isMap } = property;
  const element = type ? inputClass(type) : SCALARS[property.element];
  const [spelling] = property.csharp;
  const input = element.includes(',') ? 'InputUnion' : 'Input';
  if (!isList && !isMap) return `[Input("${name}")] public ${input}<${element}>? ${spelling} { get; set; }`;
  const collection = `Input${isList ? 'List' : 'Map'}<${element}>`;
  return `[Input("${name}")] private ${collection}? _${name}; public ${collection} ${spelling} { get => _${name} ??= new(); set => _${name} = value; }`;
}

const argsClass = ({ csharp, properties }) =>
  `namespace ${csharp.namespace} { public class ${csharp.args} : ResourceArgs { ${properties.map(member).join('\n')} } }`;

function resourceClass(resource) {
  const { name, token, apiVersion, kind, status, csharp } = resource;
  const args = inputClass(resource);
  const fields = Object.entries(STATUSES[kind] ?? {}).map(([key, value]) => `["${key}"] = ${JSON.stringify(value)}`);
  return `namespace ${csharp.resource.slice(0, -name.length - 1)} {
    public class ${name}(string name, ${args}? args = null, CustomResourceOptions? options = null) : CustomResource("${token}", name, Prepare(args!), options) {
      private static ${args} Prepare(${args} args) { args.ApiVersion = "${apiVersion}"; args.Kind = "${kind}"; return args; }
      ${status ? `public Output<object> Status { get; } = new(new System.Collections.Generic.Dictionary<string, object> { ${fields} });` : ''}
    } }`;
}

const customResource = (suffix) => `namespace Pulumi.Kubernetes.ApiExtensions {
  public abstract class CustomResource${suffix}Args(string apiVersion, string kind) : ResourceArgs {
    [Input("apiVersion")] public Input<string> ApiVersion { get; } = apiVersion;
    [Input("kind")] public Input<string> Kind { get; } = kind;
    [Input("metadata")] public Input<Types.Inputs.Meta.V1.ObjectMetaArgs>? Metadata { get; set; }
    internal string Type { get; } = $"kubernetes:{apiVersion}:{kind}${suffix}";
  }
  public class CustomResource${suffix}(string name, CustomResource${suffix}Args args, CustomResourceOptions? options = null)
    : Pulumi.CustomResource(args.Type, name, args, options);
}`;

export function csharpSdk(release) {
  const { resources, types } = sdkClasses(release, { otherKinds: release !== '3.30.2' });
  // A nested claim takes the resource's own arguments.
  const nested = types.filter(({ key }) => !resources.some((resource) => resource.key === key));
  return [
    ...[...nested, ...resources].map(argsClass),
    ...resources.map(resourceClass),
    ...['', 'Patch'].map(customResource),
  ].join('\n');
}

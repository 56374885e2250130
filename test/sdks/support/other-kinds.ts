// Entries for kinds other than storage, in the form of the listing. No listing of their names exists, so these come
// from the converter's own table by Pulumi's naming rules: a stand-in made of them checks types, not names.
import table from '../../../schemas/sdk-kinds.json';

/** Those that the suite's manifests hold. Stand-ins for all would take minutes to compile. */
const KINDS =
  `apps/v1:Deployment apps/v1:StatefulSet batch/v1:Job core/v1:ConfigMap core/v1:LimitRange core/v1:Namespace core/v1:Pod
  core/v1:Secret core/v1:Service core/v1:ServiceAccount rbac/v1:Role rbac/v1:RoleBinding`.split(/\s+/);

const upper = (word) => word[0].toUpperCase() + word.slice(1);

function entryOf(key, { fields, apiVersion }, isResource, release) {
  const [group, version, name] = key.split(/[/:]/);
  const java = `com.pulumi.kubernetes.${group}.${version}`;
  const csharp = `${upper(group)}.${upper(version)}`;
  const args = `${name}Args`;
  const inputs = isResource ? '' : '.inputs';
  const properties = Object.entries(fields).map(([field, data]) => [
    field,
    {
      shape: data.shape ?? data,
      absentIn: data.absentIn?.some((each) => each === release || each === '3.30.2') ? [release] : undefined,
      java: [field === 'default' ? 'default_' : field],
      csharp: [upper(field) === name ? `${name}Value` : upper(field)],
      kotlin: field,
    },
  ]);
  return {
    in: [release],
    token: isResource ? `kubernetes:${apiVersion.replace(/^v1$/, 'core/v1')}:${name}` : undefined,
    java: { package: java + inputs, args, resource: `${java}.${name}` },
    csharp: {
      namespace: `Pulumi.Kubernetes.Types.Inputs.${csharp}`,
      args,
      resource: `Pulumi.Kubernetes.${csharp}.${name}`,
    },
    kotlin: { package: `${java}.kotlin${inputs}`, args, function: name[0].toLowerCase() + name.slice(1) },
    properties: Object.fromEntries(properties),
  };
}

/** The listing, with those kinds and the types that they nest. They have the fields of 3.30.2, as the real Java SDK beneath does. */
export function withOtherKinds(listing, release) {
  const resources = { ...listing.resources };
  const types = { ...listing.types };
  const addTypesOf = ({ properties }) => {
    for (const { shape, absentIn } of Object.values(properties)) {
      const key = shape.replace(/^\[|\]$/g, '');
      if (!absentIn && key in table.types && !(key in types))
        addTypesOf((types[key] = entryOf(key, table.types[key], false, release)));
    }
  };
  for (const key of KINDS) addTypesOf((resources[key] = entryOf(key, table.resources[key], true, release)));
  return { resources, types };
}

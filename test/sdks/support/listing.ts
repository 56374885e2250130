// The SDKs' classes as their own sources name them. Stand-ins are made from this, not from the converter's table or rules.
import { readFileSync } from 'node:fs';

const listing = JSON.parse(readFileSync(new URL('../../data/sdk-names.json', import.meta.url), 'utf8'));

function classes(section, release) {
  const present = Object.entries(listing[section]).filter(
    ([key, entry]) => entry.in.includes(release) && !key.endsWith('List'),
  );
  return present.map(([key, entry]) => {
    const properties = Object.entries(entry.properties)
      .filter(
        ([name, { absentIn, shape }]) =>
          !absentIn?.includes(release) && shape !== 'json' && !(name === 'status' && 'apiVersion' in entry.properties),
      )
      .map(([name, property]) => {
        const shape = property.shapeIn?.[release] ?? property.shape;
        const element = shape.replace(/^[[{]|[\]}]$/g, '');
        return {
          ...property,
          name,
          shape,
          element,
          isList: shape.startsWith('['),
          isMap: shape.startsWith('{'),
          type: listing.types[element],
        };
      });
    const changedSince3 =
      !entry.in.includes('3.30.2') ||
      Object.values(entry.properties).some(({ absentIn, shapeIn }) => absentIn || shapeIn);
    const [module, name] = key.split(':');
    return { ...entry, key, module, name, properties, changedSince3 };
  });
}

/** `types` leaves out whole objects, which only List resources nest. */
export function sdkClasses(release) {
  const resources = classes('resources', release).map((resource) => {
    const kind = resource.name.replace(/Patch$/, '');
    const hasStatus = `${resource.module}:${kind}Status` in listing.types;
    const apiVersion = resource.token.split(':')[1].replace('core/', '');
    return {
      ...resource,
      kind,
      apiVersion,
      status: hasStatus ? `${kind}Status${resource.name.slice(kind.length)}` : undefined,
    };
  });
  return { resources, types: classes('types', release).filter(({ key }) => !(key in listing.resources)) };
}

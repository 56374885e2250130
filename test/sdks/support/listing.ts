// The SDKs' storage classes, from which stand-ins are made. The converter's table is cut from the same listing, and the
// listing's Kotlin names are derived by rule, so a stand-in cannot show a fault that the listing has.
import { readFileSync } from 'node:fs';
import { withOtherKinds } from './other-kinds';

const storage = JSON.parse(readFileSync(new URL('../../data/sdk-names.json', import.meta.url), 'utf8'));

function classes(listing, section, release) {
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

/** `types` leaves out whole objects, unless `otherKinds` adds those that nest one. */
export function sdkClasses(release, { otherKinds = false } = {}) {
  const listing = otherKinds ? withOtherKinds(storage, release) : storage;
  const resources = classes(listing, 'resources', release).map((resource) => {
    const kind = resource.name.replace(/Patch$/, '');
    const hasStatus = `${resource.module}:${kind}Status` in storage.types;
    const apiVersion = resource.token.split(':')[1].replace('core/', '');
    return {
      ...resource,
      kind,
      apiVersion,
      status: hasStatus ? `${kind}Status${resource.name.slice(kind.length)}` : undefined,
    };
  });
  const isKept = ({ key }) => !(key in listing.resources) || (otherKinds && key === 'core/v1:PersistentVolumeClaim');
  return { resources, types: classes(listing, 'types', release).filter(isKept) };
}

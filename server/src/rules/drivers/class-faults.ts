// Everything that is wrong with one class, or with one volume that is written by hand.
import type { Release } from '../../catalog/releases';
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import { NO_PROVISIONER } from '../../cluster/binding/binder';
import { combinationFaults, ineffectiveFault } from './combination-faults';
import { DRIVER_FIELDS, driverFor, type ClassFacts, type ParameterRule } from '../../catalog/drivers';
import type { Fault } from './fault';
import { inTreeFaults } from './in-tree';
import { deprecationFault, unknownKeyFault } from './key-faults';
import { Parameters } from '../../cluster/parameters';
import { isReservedMatter, reservedFaults } from './reserved-faults';
import { mountOptionFaults, sharedDirectoryFault, storageClassFaults } from './storage-class-faults';
import { valueFault } from './value-faults';

function entryFault(entry: Field, parameters: Parameters, facts: ClassFacts): Fault | undefined {
  const known = parameters.known(entry.name);
  if (!known) return isReservedMatter(entry.name, parameters) ? undefined : unknownKeyFault(entry, parameters, facts);
  return (
    valueFault(entry, known.facts, parameters) ??
    sharedDirectoryFault(entry, known, parameters) ??
    ineffectiveFault(entry, known, parameters) ??
    deprecationFault(entry, known, parameters)
  );
}

function* parameterFaults(parameters: Parameters, facts: ClassFacts): Iterable<Fault> {
  // A class without parameters may only label volumes that are made by hand.
  if (parameters.entries.length === 0) return;
  for (const entry of parameters.entries) {
    const fault = entryFault(entry, parameters, facts);
    if (fault) yield fault;
  }
  const required = Object.entries(facts.parameters).flatMap(([key, { required }]): ParameterRule[] =>
    required ? [{ needsOneOf: [key] }] : [],
  );
  yield* combinationFaults(parameters, [...required, ...(facts.rules ?? [])]);
}

function* allFaults(object: KubeObject, parameters: Parameters, release: Release): Iterable<Fault> {
  const { driver, kind, facts } = parameters;
  const driverField = object.root.get(DRIVER_FIELDS[kind]);
  if (driverField.string === NO_PROVISIONER) return;
  yield* reservedFaults(parameters);
  if (kind === 'StorageClass') yield* inTreeFaults(object, release);
  if (facts) yield* parameterFaults(parameters, facts);
  if (driver && kind === 'StorageClass') yield* storageClassFaults(object, parameters, driver);
  if (driver?.[kind] === false) {
    const message = `The ${driver.title} driver does not support a ${kind}, so ${parameters.outcome}.`;
    yield { code: 'unsupported-by-driver', at: driverField, message, blocks: true };
  }
}

/** `isFinal` is false where a patch may still add to the class. One parameter gets one fault. */
export function classFaults(object: KubeObject, release: Release, isFinal: boolean): Fault[] {
  const parameters = Parameters.of(object, isFinal);
  if (!parameters) return [];
  const faulted = new Set<string>();
  const isEcho = ({ at, code, severity }: Fault): boolean => {
    if (at === parameters.field || code === 'missing-parameter') return false;
    const seen = faulted.has(at.path);
    if (code !== 'deprecated-parameter' && severity !== 'hint') faulted.add(at.path);
    return seen;
  };
  return [...allFaults(object, parameters, release)].filter((fault) => !isEcho(fault));
}

export function volumeFaults({ root, chunk }: KubeObject): Fault[] {
  const driver = driverFor(root.at('spec.csi.driver').string);
  if (!driver) return [];
  const attributes = new Parameters(
    chunk,
    root.at('spec.csi.volumeAttributes'),
    'StorageClass',
    driver,
    true,
    'this volume cannot be attached',
  );
  const rules = attributes.facts?.rules?.filter((rule) => 'alsoOnVolumes' in rule && rule.alsoOnVolumes) ?? [];
  return [...combinationFaults(attributes, rules), ...mountOptionFaults(root.at('spec.mountOptions'), driver)];
}

import type { Range } from 'vscode-languageserver-types';
import type { Field } from './field';
import { LIMITS } from './limits';
import { Lines } from './lines';
import type { Span } from './nodes';
import type { KubeObject } from './objects';
import { addUnit, readUnits, type ManifestOptions } from './read-units';
import type { Unit } from './unit';

/** One file. After `update`, units and objects whose text did not change are the same instances. */
export class Manifest {
  text = '';
  /** In file order. Documents that cannot hold storage are left out. */
  units: readonly Unit[] = [];
  /** In file order; a list before its items and a workload before its claim templates. */
  objects: readonly KubeObject[] = [];
  private cachedLines: Lines | undefined;

  constructor(
    text: string,
    private options: ManifestOptions = {},
  ) {
    this.update(text);
  }

  /** For a file that was read elsewhere. Pauses after each unit. */
  static *of(text: string, units: readonly Unit[], options: ManifestOptions): Generator<void, Manifest> {
    const manifest = new Manifest('', options);
    const objects: KubeObject[] = [];
    for (const unit of units) yield manifest.adopt(unit, objects);
    return Object.assign(manifest, { text, units, objects });
  }

  update(text: string, options: ManifestOptions = this.options): void {
    const units: Unit[] = [];
    const objects: KubeObject[] = [];
    for (const unit of readUnits(text, options, this.units)) addUnit(units, unit);
    for (const unit of this.units) unit.manifest = undefined;
    for (const unit of units) this.adopt(unit, objects);
    this.text = text;
    this.options = options;
    this.units = units;
    this.objects = objects;
    this.cachedLines = undefined;
  }

  private adopt(unit: Unit, objects: KubeObject[]): void {
    unit.manifest = this;
    for (const object of unit.objects) objects.push(object);
  }

  get isPatch(): boolean {
    return this.options.patch === true;
  }

  get tooLarge(): boolean {
    return this.text.length > LIMITS.fileSize;
  }

  get lines(): Lines {
    return (this.cachedLines ??= new Lines(this.text));
  }

  rangeOf(unit: Unit, { start, end }: Span): Range {
    // A span that ends where a gap starts does not reach over it.
    return this.lines.rangeAt(unit.toFileOffset(start), end > start ? unit.toFileOffset(end - 1) + 1 : unit.toFileOffset(start));
  }

  unitAt(offset: number): Unit | undefined {
    const holds = (unit: Unit): boolean => {
      const end = unit.toFileOffset(unit.text.length);
      return unit.offset <= offset && (offset < end || (offset === end && end === this.text.length));
    };
    return this.units.findLast(holds);
  }

  /** The innermost object at a file offset, with the key or value there. */
  find(offset: number): Site | undefined {
    const unit = this.unitAt(offset);
    return unit && siteAt(unit, unit.fromFileOffset(offset));
  }
}

/** A key or value of an object. */
export interface Site {
  readonly object: KubeObject;
  readonly field: Field;
  readonly on: 'key' | 'value';
}

export function siteAt(unit: Unit, offset: number): Site | undefined {
  for (const object of unit.objects.toReversed()) {
    const found = object.root.alias ? undefined : object.root.find(offset);
    if (found) return { object, ...found };
  }
  return undefined;
}

// A program's uniforms, as numbers that can be edited and as the bytes of its blocks.

import {
  blocksOf,
  type Data,
  type Reflection,
  type Stored,
  type Uniform,
} from "../compiler/reflection.ts";

export type Kind = "float" | "int" | "uint" | "bool";

/** A scalar, a vector or a matrix, which may be part of a larger uniform. */
export interface Field {
  /** As in `lamps[1].color`. */
  name: string;
  uniform: Uniform;
  stored: Stored;
  kind: Kind;
  /** How many numbers a column has. Only a matrix has several columns. */
  rows: number;
  initial: readonly number[];
  values: readonly number[];
  set(values: readonly number[]): void;
}

/** What the page knows, and gives to any uniform of that name and type. */
export interface Inputs {
  time: [number];
  size: [number, number];
  pointer: [number, number];
}

const INPUT_TYPES: Record<keyof Inputs, string> = {
  time: ":float",
  size: ":vec2",
  pointer: ":vec2",
};

export class Uniforms {
  /** The bytes of each block, in the order of `blocksOf`. */
  readonly blocks: ArrayBuffer[] = [];
  /** Those that the user sets. */
  readonly fields: Field[] = [];
  readonly #inputs: [keyof Inputs, Field][] = [];

  /** A field keeps the value that it had `before`, unless its declaration has changed. */
  constructor(reflection: Reflection, before?: Uniforms) {
    const old = new Map(before?.fields.map((field) => [declaration(field), field.values]));
    for (const block of blocksOf(reflection)) {
      const bytes = new ArrayBuffer(Math.ceil(block.size / 16) * 16);
      this.blocks.push(bytes);
      for (const uniform of block.uniforms) {
        const { name, offset, value } = uniform;
        const place = { name, stored: uniform, offset, value: value ?? undefined };
        for (const field of fieldsOf(uniform, new DataView(bytes), place)) {
          field.set(old.get(declaration(field)) ?? field.initial);
          const input = field.name.replace(/^\*|\*$/g, "") as keyof Inputs;
          if (INPUT_TYPES[input] === field.stored.type) this.#inputs.push([input, field]);
          else this.fields.push(field);
        }
      }
    }
  }

  reads(input: keyof Inputs): boolean {
    return this.#inputs.some(([name]) => name === input);
  }

  give(inputs: Inputs): void {
    for (const [name, field] of this.#inputs) field.set(inputs[name]);
  }
}

function declaration({ name, stored, initial }: Field): string {
  return `${name} ${stored.type} ${initial}`;
}

interface Place {
  name: string;
  stored: Stored;
  offset: number;
  value: Data | undefined;
}

function* fieldsOf(uniform: Uniform, bytes: DataView, place: Place): Generator<Field> {
  const { name, stored, offset, value } = place;
  const { slots, element, length = 0, stride = 0, low_offset } = stored;
  const part = (index: number, suffix: string, type: Stored, start: number) =>
    fieldsOf(uniform, bytes, {
      name: name + suffix,
      stored: type,
      offset: offset + start,
      value: Array.isArray(value) ? value[index] : undefined,
    });
  for (const [index, slot] of slots?.entries() ?? []) {
    yield* part(index, `.${slot.name}`, slot, slot.offset);
  }
  for (let index = 0; element && index < length; index++) {
    yield* part(index, `[${index}]`, element, index * stride);
  }
  const shape = shapeOf(stored);
  if (!shape) return;
  const { kind, rows, columns } = shape;
  const initial = value === undefined ? guess(shape, stored) : numbersOf(value);
  const field: Field = {
    ...{ name, uniform, stored, kind, rows, initial, values: initial },
    set(values) {
      field.values = values;
      for (const [index, number] of values.slice(0, rows * columns).entries()) {
        const at = offset + Math.floor(index / rows) * stride + (index % rows) * 4;
        if (kind === "float") bytes.setFloat32(at, number, true);
        else bytes.setUint32(at, number, true);
        if (low_offset) bytes.setFloat32(at + low_offset, number - Math.fround(number), true);
      }
    },
  };
  yield field;
}

function numbersOf(data: Data): number[] {
  return Array.isArray(data) ? data.flatMap(numbersOf) : [data];
}

interface Shape {
  kind: Kind;
  rows: number;
  columns: number;
}

const KINDS: Record<string, Kind> = {
  ...{ float: "float", dfloat: "float", int: "int", uint: "uint", bool: "bool" },
  ...{ vec: "float", dfvec: "float", ivec: "int", uvec: "uint", bvec: "bool" },
};

function shapeOf({ type, members }: Stored): Shape | undefined {
  if (members) return { kind: "uint", rows: 1, columns: 1 };
  if (type === ":complex") return { kind: "float", rows: 2, columns: 1 };
  const [, stem = "", count = "1", rows = count] =
    /^:([a-z]+)([234])?(?:x([234]))?$/.exec(type) ?? [];
  if (stem === "mat") return { kind: "float", rows: Number(rows), columns: Number(count) };
  const kind = KINDS[stem];
  return kind && { kind, rows: Number(count), columns: 1 };
}

/** What a uniform with no `:value` starts as. Zeros would make most pictures black. */
function guess({ kind, rows, columns }: Shape, { members, is_flags }: Stored): number[] {
  return Array.from({ length: rows * columns }, (_, index) => {
    if (columns > 1) return Number(index % rows === Math.floor(index / rows));
    if (members) return is_flags ? 0 : (members[0]?.number ?? 0);
    return kind === "float" ? (index === 3 ? 1 : 0.5) : 0;
  });
}

// The parts of the reflection that the page reads. `clsl compile` writes the same JSON.

/** A number, or the parts of a vector, a matrix, an array or a struct. */
export type Data = number | Data[];

/** A type, with where its parts lie. */
export interface Stored {
  type: string;
  size: number;
  slots?: Member[];
  element?: Stored;
  length?: number;
  stride?: number;
  low_offset?: number;
  members?: { name: string; number: number }[];
  is_flags?: boolean;
}

export interface Member extends Stored {
  name: string;
  offset: number;
}

export interface Uniform extends Member {
  value: Data | null;
  documentation: string | null;
  metadata: Record<string, string>;
}

/** A uniform block, or the push constants, which have no group. */
export interface Block {
  group?: number;
  size: number;
  uniforms: Uniform[];
}

export interface Binding {
  group: number;
  binding: number;
  kind: string;
  sampler?: GPUSamplerBindingType;
  words?: number[];
}

export interface Slot {
  kind: string;
  group: number | null;
  index: number;
  name: string;
}

export interface Reflection {
  uniform_blocks: Block[];
  push_constants: Block | null;
  bindings: Binding[];
  glsl?: { slots: Slot[] };
}

export function blocksOf({ uniform_blocks, push_constants }: Reflection): Block[] {
  return push_constants ? [...uniform_blocks, push_constants] : uniform_blocks;
}

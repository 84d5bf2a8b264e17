// What the two graphics APIs have in common.

import type { Api, Program } from "../compiler/protocol.ts";

export interface Renderer {
  readonly api: Api;
  readonly canvas: HTMLCanvasElement;
  /** Resolves if the device is lost, after which this renderer draws nothing. */
  readonly lost: Promise<unknown>;
  /** Has the driver compile `program`. Rejects with the driver's message. */
  prepare(program: Program): Promise<Pipeline>;
  /** Resolves when the GPU has finished what has been drawn. */
  idle(): Promise<unknown>;
  close(): void;
}

export interface Pipeline {
  /** Fills the canvas. `blocks` has the bytes of each block, in the order of `blocksOf`. */
  draw(blocks: ArrayBuffer[]): void;
  dispose(): void;
}

export const PATTERN_SIDE = 256;

/** The texels of the picture that every texture has: checks, redder to the right and greener down. */
export function pattern(): Uint8Array<ArrayBuffer> {
  const texels = new Uint8Array(4 * PATTERN_SIDE * PATTERN_SIDE);
  for (let y = 0; y < PATTERN_SIDE; y++) {
    for (let x = 0; x < PATTERN_SIDE; x++) {
      texels.set(
        (x ^ y) & 32 ? [240, 236, 226, 255] : [x, y, 160, 255],
        4 * (y * PATTERN_SIDE + x),
      );
    }
  }
  return texels;
}

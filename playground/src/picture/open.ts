// Chooses a graphics API.

import type { Renderer } from "./renderer.ts";
import { openWebGl2 } from "./webgl2.ts";
import { openWebGpu } from "./webgpu.ts";

/** WebGPU if the browser has it, unless the address ends in `?webgl2`. */
export async function openRenderer(): Promise<Renderer | undefined> {
  const wantsWebGl2 = new URLSearchParams(location.search).has("webgl2");
  return (wantsWebGl2 ? undefined : await openWebGpu()) ?? openWebGl2();
}

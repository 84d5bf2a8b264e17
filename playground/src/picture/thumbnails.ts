// Draws small still pictures, on a device of their own.

import type { Compiler } from "../compiler/client.ts";
import { openRenderer } from "./open.ts";
import { Uniforms } from "./uniforms.ts";

/** Draws each text into its canvas. One that can't be drawn is left empty. */
export async function drawThumbnails(
  compiler: Compiler,
  all: [text: string, into: HTMLCanvasElement][],
): Promise<void> {
  const renderer = await openRenderer();
  if (!renderer) return;
  for (const [text, into] of all) {
    const answer = await compiler.tryAsk({
      method: "program",
      text,
      api: renderer.api,
      shader: "",
    });
    if (!answer || "refusal" in answer) continue;
    const pipeline = await renderer.prepare(answer.program).catch(() => undefined);
    const [uniforms, { width, height }] = [new Uniforms(answer.program.reflection), into];
    uniforms.give({ time: [0], size: [width, height], pointer: [0.5, 0.5] });
    Object.assign(renderer.canvas, { width, height });
    pipeline?.draw(uniforms.blocks);
    into.getContext("2d")?.drawImage(renderer.canvas, 0, 0);
    pipeline?.dispose();
  }
  renderer.close();
}

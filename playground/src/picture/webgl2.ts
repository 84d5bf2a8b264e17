// Draws a program's GLSL ES with WebGL2.

import type { Program } from "../compiler/protocol.ts";
import { blocksOf } from "../compiler/reflection.ts";
import { PATTERN_SIDE, type Pipeline, pattern, type Renderer } from "./renderer.ts";

type Gl = WebGL2RenderingContext;

export function openWebGl2(): Renderer | undefined {
  const canvas = document.createElement("canvas");
  const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
  if (!gl) return undefined;
  // Every sampler reads the first unit, as it does until it is told otherwise.
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  const side = PATTERN_SIDE;
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, side, side, 0, gl.RGBA, gl.UNSIGNED_BYTE, pattern());
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  return {
    api: "webgl2",
    canvas,
    lost: new Promise((resolve) => canvas.addEventListener("webglcontextlost", resolve)),
    prepare: (program) => prepare(gl, program),
    async idle() {
      const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
      gl.flush();
      await until(gl, () => !fence || gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.SIGNALED);
      gl.deleteSync(fence);
    },
    close: () => gl.getExtension("WEBGL_lose_context")?.loseContext(),
  };
}

/** Waits without blocking the page. WebGL has no callback for what its driver finishes. */
async function until(gl: Gl, isDone: () => boolean): Promise<void> {
  while (!gl.isContextLost() && !isDone()) await new Promise((resolve) => setTimeout(resolve, 2));
}

async function link(gl: Gl, texts: string[]): Promise<WebGLProgram> {
  const program = gl.createProgram();
  const shaders = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].flatMap(
    (type) => gl.createShader(type) ?? [],
  );
  for (const [index, shader] of shaders.entries()) {
    gl.shaderSource(shader, texts[index] ?? "");
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    gl.deleteShader(shader);
  }
  gl.linkProgram(program);
  const parallel = gl.getExtension("KHR_parallel_shader_compile");
  await until(
    gl,
    () => !parallel || gl.getProgramParameter(program, parallel.COMPLETION_STATUS_KHR),
  );
  if (gl.getProgramParameter(program, gl.LINK_STATUS)) return program;
  const logs = [...shaders.map((it) => gl.getShaderInfoLog(it)), gl.getProgramInfoLog(program)];
  gl.deleteProgram(program);
  throw new Error(logs.find((log) => log) ?? "it gave no reason.");
}

async function prepare(gl: Gl, { texts, reflection }: Program): Promise<Pipeline> {
  const program = await link(gl, texts);
  const slots = reflection.glsl?.slots.filter((slot) => slot.kind !== "texture") ?? [];
  const blocks = slots.map(({ name, index, group }) => {
    const own = gl.getUniformBlockIndex(program, name);
    if (own !== gl.INVALID_INDEX) gl.uniformBlockBinding(program, own, index);
    const position = blocksOf(reflection).findIndex((block) => (block.group ?? null) === group);
    return { index, position, buffer: gl.createBuffer() };
  });
  const height = gl.getUniformLocation(program, "clsl_height");
  return {
    draw(bytes) {
      gl.useProgram(program);
      gl.uniform1f(height, gl.drawingBufferHeight);
      for (const { index, position, buffer } of blocks) {
        gl.bindBufferBase(gl.UNIFORM_BUFFER, index, buffer);
        gl.bufferData(gl.UNIFORM_BUFFER, bytes[position] as ArrayBuffer, gl.STREAM_DRAW);
      }
      gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
      gl.clear(gl.COLOR_BUFFER_BIT);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
    },
    dispose() {
      gl.deleteProgram(program);
      for (const { buffer } of blocks) gl.deleteBuffer(buffer);
    },
  };
}

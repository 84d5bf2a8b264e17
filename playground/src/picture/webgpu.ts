// Draws a program's WGSL with WebGPU.

import type { Program } from "../compiler/protocol.ts";
import { type Binding, blocksOf } from "../compiler/reflection.ts";
import { PATTERN_SIDE, type Pipeline, pattern, type Renderer } from "./renderer.ts";

export async function openWebGpu(): Promise<Renderer | undefined> {
  const adapter = await navigator.gpu?.requestAdapter();
  const requiredFeatures = [...(adapter?.features ?? [])] as GPUFeatureName[];
  const device = await adapter?.requestDevice({ requiredFeatures }).catch(() => undefined);
  const canvas = document.createElement("canvas");
  const context = device && (canvas.getContext("webgpu") as GPUCanvasContext | null);
  if (!device || !context) return undefined;
  const format = navigator.gpu.getPreferredCanvasFormat();
  context.configure({ device, format });

  const size = [PATTERN_SIDE, PATTERN_SIDE];
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
  const texture = device.createTexture({ size, format: "rgba8unorm", usage });
  device.queue.writeTexture({ texture }, pattern(), { bytesPerRow: 4 * PATTERN_SIDE }, size);
  const gpu = { device, context, format, texture: texture.createView() };
  return {
    api: "webgpu",
    canvas,
    lost: device.lost,
    async prepare(program) {
      device.pushErrorScope("validation");
      const prepared = prepare(gpu, program);
      const [refusal] = await Promise.all([device.popErrorScope(), prepared.catch(() => {})]);
      // The first error names the cause, and the pipeline's says only that there was one.
      if (refusal) throw new Error(refusal.message);
      return prepared;
    },
    idle: () => device.queue.onSubmittedWorkDone(),
    close: () => device.destroy(),
  };
}

interface Gpu {
  device: GPUDevice;
  context: GPUCanvasContext;
  format: GPUTextureFormat;
  texture: GPUTextureView;
}

type Entry = [Partial<GPUBindGroupLayoutEntry>, GPUBindingResource];

async function prepare(gpu: Gpu, { texts, reflection }: Program): Promise<Pipeline> {
  const { device, context, format, texture } = gpu;
  const buffers: GPUBuffer[] = [];
  const createBuffer = (size: number, usage: number) => {
    const buffer = device.createBuffer({ size, usage: usage | GPUBufferUsage.COPY_DST });
    buffers.push(buffer);
    return buffer;
  };
  const uniform = (size: number) => createBuffer(Math.ceil(size / 16) * 16, GPUBufferUsage.UNIFORM);
  const blocks = new Map(blocksOf(reflection).map(({ group, size }) => [group, uniform(size)]));

  const entry = ({ kind, group, sampler, words = [] }: Binding): Entry => {
    if (kind === "separate-texture") return [{ texture: {} }, texture];
    if (sampler) {
      const filter = sampler === "filtering" ? "linear" : "nearest";
      const modes = { addressModeU: "repeat", addressModeV: "repeat" } as const;
      const made = device.createSampler({ magFilter: filter, minFilter: filter, ...modes });
      return [{ sampler: { type: sampler } }, made];
    }
    if (kind === "tables") {
      const buffer = createBuffer(4 * words.length, GPUBufferUsage.STORAGE);
      device.queue.writeBuffer(buffer, 0, new Uint32Array(words));
      return [{ buffer: { type: "read-only-storage" } }, { buffer }];
    }
    const block = kind === "zero" ? undefined : blocks.get(kind === "push" ? undefined : group);
    return [{ buffer: {} }, { buffer: block ?? uniform(16) }];
  };

  // Few browsers have immediates, so the push constants become one more uniform buffer.
  const spare = Math.max(-1, ...reflection.bindings.map((it) => it.binding)) + 1;
  const code = texts
    .join("")
    .replace("var<immediate>", `@group(0) @binding(${spare}) var<uniform>`);
  const pushed = reflection.push_constants ? [{ group: 0, binding: spare, kind: "push" }] : [];
  const bindings = [...reflection.bindings, ...pushed];

  const length = Math.max(-1, ...bindings.map((it) => it.group)) + 1;
  const groups = Array.from({ length }, (_, group) => {
    const own = bindings
      .filter((it) => it.group === group)
      .map((it) => [it.binding, ...entry(it)] as const);
    const visibility = GPUShaderStage.FRAGMENT;
    const layout = device.createBindGroupLayout({
      entries: own.map(([binding, type]) => ({ ...type, binding, visibility })),
    });
    const entries = own.map(([binding, , resource]) => ({ binding, resource }));
    return { layout, group: device.createBindGroup({ layout, entries }) };
  });
  const module = device.createShaderModule({ code });
  const pipeline = await device.createRenderPipelineAsync({
    layout: device.createPipelineLayout({ bindGroupLayouts: groups.map((it) => it.layout) }),
    vertex: { module },
    fragment: { module, targets: [{ format }] },
  });
  return {
    draw(bytes) {
      for (const [index, buffer] of [...blocks.values()].entries()) {
        device.queue.writeBuffer(buffer, 0, bytes[index] as ArrayBuffer);
      }
      const encoder = device.createCommandEncoder();
      const view = context.getCurrentTexture().createView();
      const pass = encoder.beginRenderPass({
        colorAttachments: [{ view, loadOp: "clear", storeOp: "store" }],
      });
      pass.setPipeline(pipeline);
      for (const [index, { group }] of groups.entries()) pass.setBindGroup(index, group);
      pass.draw(3);
      pass.end();
      device.queue.submit([encoder.finish()]);
    },
    dispose() {
      for (const buffer of buffers) buffer.destroy();
    },
  };
}

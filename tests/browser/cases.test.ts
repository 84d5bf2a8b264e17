// The language's cases, which `tests/language/browser_route.rs` has written out with SBCL's values.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import type { Browser, Page } from "playwright-core";
import { APIS, launch, type Server, serve, setting, watch } from "./chromium.ts";

/** A result: its type, the offsets of the numbers that it is the sum of, its value and its tolerance. */
type Real = ["Float32" | "Int32" | "Uint32", number[], string, string];

interface Case {
  body: string;
  types: string;
  calls: { arguments: string; reals: Real[] }[];
}

interface Dispatch {
  api: "webgpu";
  text: string;
  buffers: { group: number; binding: number; kind: GPUBufferBindingType; bytes: string }[];
  workgroups: number;
}

interface Draw {
  api: "webgl2";
  texts: string[];
  block: string;
  size: [number, number];
}

type Batch = (Dispatch | Draw) & { test: string; cases: Case[] };

declare const device: GPUDevice;
declare const gl: WebGL2RenderingContext;
declare function decode(base64: string): Uint8Array<ArrayBuffer>;
declare function encode(bytes: ArrayBuffer): string;

/** Runs in the page, and gives the bytes of the buffer that the shader writes. */
async function dispatch({ text, buffers, workgroups }: Dispatch): Promise<string> {
  const { STORAGE, UNIFORM, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const made = buffers.map((it) => {
    const bytes = decode(it.bytes);
    const buffer = device.createBuffer({
      size: bytes.length,
      usage: STORAGE | UNIFORM | COPY_SRC | COPY_DST,
    });
    device.queue.writeBuffer(buffer, 0, bytes);
    return { ...it, buffer };
  });
  const groups = [0, 1, 2, 3].map((group) => {
    const [own, visibility] = [made.filter((it) => it.group === group), GPUShaderStage.COMPUTE];
    const layout = device.createBindGroupLayout({
      entries: own.map(({ binding, kind }) => ({ binding, visibility, buffer: { type: kind } })),
    });
    const entries = own.map(({ binding, buffer }) => ({ binding, resource: { buffer } }));
    return { layout, group: device.createBindGroup({ layout, entries }) };
  });
  const pipeline = await device.createComputePipelineAsync({
    layout: device.createPipelineLayout({ bindGroupLayouts: groups.map((it) => it.layout) }),
    compute: { module: device.createShaderModule({ code: text }) },
  });
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  for (const [index, { group }] of groups.entries()) pass.setBindGroup(index, group);
  pass.dispatchWorkgroups(workgroups);
  pass.end();
  const results = made.find((it) => it.kind === "storage")?.buffer as GPUBuffer;
  const copy = device.createBuffer({ size: results.size, usage: COPY_DST | MAP_READ });
  encoder.copyBufferToBuffer(results, 0, copy, 0, results.size);
  device.queue.submit([encoder.finish()]);
  await copy.mapAsync(GPUMapMode.READ);
  return encode(copy.getMappedRange());
}

/** Runs in the page, and gives the word of each pixel. */
function draw({ texts, block, size: [width, height] }: Draw): string {
  const program = gl.createProgram();
  const shaders = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map((type, index) => {
    const shader = gl.createShader(type) as WebGLShader;
    gl.shaderSource(shader, texts[index] ?? "");
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return shader;
  });
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
    if (gl.isContextLost()) throw new Error("the context is lost");
    throw new Error(
      [...shaders.map((it) => gl.getShaderInfoLog(it)), gl.getProgramInfoLog(program)].join(""),
    );
  }
  gl.useProgram(program);
  gl.uniform1i(gl.getUniformLocation(program, "clsl_offscreen"), 1);
  gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, gl.createBuffer());
  gl.bufferData(gl.UNIFORM_BUFFER, decode(block), gl.STATIC_DRAW);
  const target = gl.createRenderbuffer();
  gl.bindRenderbuffer(gl.RENDERBUFFER, target);
  gl.renderbufferStorage(gl.RENDERBUFFER, gl.R32UI, width, height);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, target);
  gl.viewport(0, 0, width, height);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  const pixels = new Uint32Array(4 * width * height);
  gl.readPixels(0, 0, width, height, gl.RGBA_INTEGER, gl.UNSIGNED_INT, pixels);
  gl.deleteProgram(program);
  return encode(pixels.filter((_, index) => index % 4 === 0).buffer);
}

/** For each case, the first call whose results are not within their tolerance. */
function differences(cases: Case[], bytes: Buffer): string[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const parse = (text: string) => Number(text.replace("inf", "Infinity"));
  const read = ([type, offsets]: Real) =>
    offsets.reduce((sum, at) => sum + view[`get${type}`](at, true), 0);
  const agrees = (real: Real) => {
    const [found, wanted] = [read(real), parse(real[2])];
    return Object.is(found, wanted) || Math.abs(found - wanted) <= parse(real[3]);
  };
  return cases.flatMap(({ body, types, calls }) => {
    const call = calls.find(({ reals }) => !reals.every(agrees));
    const wanted = call?.reals.map((it) => it[2]);
    return call
      ? `${body} of ${types} ${call.arguments} gives ${call.reals.map(read)}, not ${wanted}`
      : [];
  });
}

/** Only Vulkan promises what this test checks. */
const NOT_PROMISED = "extremes::vulkan_keeps_nans_and_the_signs_of_zeros";

/** SwiftShader takes minutes to compile these tests' shaders, so by default the shortest are run. */
const SLOW = /float_pairs|^random::|^wide::/;
const SHARE = process.env.CLSL_ALL_CASES ? 1 : 1 / 10;

const folder = setting("CLSL_BROWSER_CASES");
const all = readdirSync(folder)
  .map((file): Batch => JSON.parse(readFileSync(`${folder}/${file}`, "utf8")))
  .filter((batch) => batch.test !== NOT_PROMISED);

function sample(name: string, batches: Batch[]): Batch[] {
  const size = (batch: Batch) => (batch.api === "webgpu" ? batch.text : batch.texts.join()).length;
  const own = batches.filter((batch) => batch.test === name).sort((a, b) => size(a) - size(b));
  return SLOW.test(name) ? own.slice(0, Math.ceil(SHARE * own.length)) : own;
}

for (const api of APIS) {
  describe(`on ${api}`, () => {
    const batches = all.filter((batch) => batch.api === api);
    let browser: Browser;
    let server: Server;
    let page: Page;
    let complaints: string[];

    before(async () => {
      assert.notEqual(batches.length, 0, `the language's tests left no cases in ${folder}`);
      [browser, server] = await Promise.all([
        launch(api),
        serve(`${setting("CLSL_TARGET")}/browser`),
      ]);
      page = await browser.newPage();
      complaints = watch(page, server);
      await page.goto(server.address);
      await page.evaluate(`(async () => {
        window.device = await (await navigator.gpu?.requestAdapter())?.requestDevice();
        window.gl = document.createElement("canvas").getContext("webgl2");
        window.decode = (base64) => Uint8Array.fromBase64(base64);
        window.encode = (bytes) => new Uint8Array(bytes).toBase64();
      })()`);
    });
    after(() => Promise.all([browser.close(), server.close()]));

    for (const name of new Set(batches.map((batch) => batch.test).sort())) {
      const own = sample(name, batches);
      test(`${name}: ${own.flatMap((batch) => batch.cases).length} cases`, {
        timeout: 900_000,
      }, async () => {
        const failures: string[] = [];
        for (const { cases, ...job } of own) {
          const results =
            job.api === "webgpu" ? page.evaluate(dispatch, job) : page.evaluate(draw, job);
          failures.push(...differences(cases, Buffer.from(await results, "base64")));
        }
        assert.deepEqual([...failures, ...complaints.splice(0)], []);
      });
    }
  });
}

// Measures the playground: its size, and the time from a keystroke to a new picture.

import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { APIS, launch, serve } from "./chromium.ts";
import { paste, ROOT } from "./playground/visit.ts";

const KEYSTROKES = 15;

/** Notes when a key goes down, when the driver gets and has compiled the code, and when it draws. */
const CLOCK = `
  const times = (window.times = {});
  const note = (name) => { times[name] = performance.now(); };
  const wrap = (owner, name, before, after) => {
    const original = owner?.prototype[name];
    if (!original) return;
    owner.prototype[name] = function (...all) {
      if (before) note(before);
      const result = original.apply(this, all);
      if (after) Promise.resolve(result).then(() => note(after));
      return result;
    };
  };
  addEventListener("keydown", () => { delete times.drawn; note("key"); }, true);
  wrap(window.GPUDevice, "createShaderModule", "given");
  wrap(window.GPUDevice, "createRenderPipelineAsync", "", "compiled");
  wrap(window.GPURenderPassEncoder, "draw", "drawn");
  wrap(WebGL2RenderingContext, "createProgram", "given");
  wrap(WebGL2RenderingContext, "getProgramParameter", "", "compiled");
  wrap(WebGL2RenderingContext, "drawArrays", "drawn");`;

const dist = `${ROOT}playground/dist`;
let total = 0;
for (const file of readdirSync(dist)) {
  const { length } = gzipSync(readFileSync(`${dist}/${file}`), { level: 9 });
  total += length;
  console.log(`${file}: ${Math.round(length / 1000)} kB gzipped`);
}
console.log(`In all: ${Math.round(total / 1000)} kB gzipped`);

const server = await serve(dist);
for (const api of APIS) {
  const browser = await launch(api);
  const page = await browser.newPage({
    viewport: { width: 900, height: 400 },
    reducedMotion: "reduce",
    bypassCSP: true,
  });
  await page.addInitScript(CLOCK);
  await page.goto(server.address);
  await page.locator("#frame canvas").waitFor();
  for (const file of readdirSync(`${ROOT}playground/gallery`)) {
    await paste(page, `${readFileSync(`${ROOT}playground/gallery/${file}`, "utf8")}; `);
    const times: number[] = [];
    for (let count = 0; count < KEYSTROKES; count++) {
      await page.waitForTimeout(200);
      await page.keyboard.press("1");
      await page.waitForFunction("times.drawn > times.compiled && times.given > times.key");
      times.push(await page.evaluate("times.drawn - times.key - (times.compiled - times.given)"));
    }
    const [median, most] = [times.sort((a, b) => a - b)[KEYSTROKES >> 1], times.at(-1)];
    console.log(`${api} ${file}: median ${median?.toFixed()} ms, most ${most?.toFixed()} ms`);
  }
  await browser.close();
}
await server.close();

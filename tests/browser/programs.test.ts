// The game and the examples, built for WebAssembly.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { after, afterEach, before, describe, test } from "node:test";
import { promisify } from "node:util";
import type { Browser, Page } from "playwright-core";
import { PNG } from "pngjs";
import { APIS, type Api, launch, type Server, serve, setting, watch } from "./chromium.ts";
import { assertNear, colorAt, screenshot, shareDiffering } from "./pixels.ts";

interface Game {
  backend(): string;
  draw(side: number, brightness: number): void;
  brightness(): Promise<number>;
  brightness_now(): number;
  reload(): string[];
}

/** What `src/lib.rs` exports, and the page's one game. */
declare const programs: {
  Running: { start(canvas: HTMLCanvasElement): Promise<Game> };
  picture(name: string, canvas: HTMLCanvasElement): Promise<Uint8Array>;
  multiples(count: number, factor: number): Promise<Uint32Array>;
};
declare const game: Game;

/** The others need storage buffers, which WebGL2 lacks. */
const EXAMPLES: Record<Api, string[]> = {
  webgpu: ["triangle", "cube", "deep-zoom", "text", "ocean", "scene", "gltf"],
  webgl2: ["opengl", "deep-zoom", "ocean"],
};

const target = setting("CLSL_TARGET");
const folder = `${target}/tmp/pictures`;
const references = new Map<string, Promise<PNG>>();

/** The picture that an example saves when it runs natively, on Vulkan or OpenGL. */
async function drawNatively(name: string): Promise<PNG> {
  mkdirSync(folder, { recursive: true });
  await promisify(execFile)(`${target}/debug/examples/${name}`, ["--png", `${name}.png`], {
    cwd: folder,
  });
  return PNG.sync.read(readFileSync(`${folder}/${name}.png`));
}

test("the manual's code for opening a device is the game's", () => {
  const [manual, game] = ["../../docs/web.md", "src/game.rs"].map((it) => readFileSync(it, "utf8"));
  const excerpt = /```rust,ignore\n(.*?)```/s.exec(manual ?? "")?.[1];
  assert.ok(excerpt && game?.includes(excerpt));
});

for (const api of APIS) {
  describe(`on ${api}`, () => {
    let browser: Browser;
    let server: Server;
    let page: Page;
    let complaints: string[];

    /** A panic leaves the promise of the call that it is in unsettled, so it ends the test too. */
    const check = (name: string, run: () => Promise<void>) =>
      test(name, { timeout: 120_000 }, () => {
        const panic = new Promise<void>((_, reject) =>
          page.once("pageerror", () => reject(new Error(complaints.join("\n")))),
        );
        return Promise.race([run(), panic]);
      });

    before(async () => {
      [browser, server] = await Promise.all([launch(api), serve(`${target}/browser`)]);
      page = await browser.newPage();
      complaints = watch(page, server);
      await page.goto(server.address);
      await page.evaluate(`import("./browser_programs.js").then(async (module) => {
        await module.default();
        const canvas = Object.assign(document.createElement("canvas"), { width: 320, height: 320 });
        document.body.append(canvas);
        Object.assign(window, { programs: module, game: await module.Running.start(canvas) });
      })`);
    });
    afterEach(() => assert.deepEqual(complaints.splice(0), []));
    after(() => Promise.all([browser.close(), server.close()]));

    check("each of a game's 400 draws has its own push constants", async () => {
      assert.equal(await page.evaluate(() => game.backend()), api === "webgpu" ? "webgpu" : "gl");
      for (const brightness of [1, 0.5]) {
        await page.evaluate((brightness) => game.draw(20, brightness), brightness);
        const picture = await screenshot(page, "canvas");
        for (let tile = 0; tile < 400; tile++) {
          const [x, y] = [tile % 20, Math.floor(tile / 20)];
          const light = x === y ? 0 : brightness;
          const found = colorAt(picture, (x + 0.5) / 20, (y + 0.5) / 20);
          assertNear(found, [(light * x) / 20, (light * y) / 20, light / 2], `tile ${x}, ${y}`);
        }
      }
    });

    check("a buffer is read by awaiting it, and a read that would block is an error", async () => {
      await page.evaluate(() => game.draw(1, 0.75));
      assert.equal(await page.evaluate(() => game.brightness()), 0.75);
      await assert.rejects(
        page.evaluate(() => game.brightness_now()),
        /use read_async/,
      );
    });

    check("a reloader does nothing", async () => {
      assert.deepEqual(await page.evaluate(() => game.reload()), []);
    });

    if (api === "webgpu") {
      check("a compute shader gets its push constants", async () => {
        const found = await page.evaluate(async () => [...(await programs.multiples(5, 7))]);
        assert.deepEqual(found, [0, 7, 14, 21, 28]);
      });
    }

    for (const name of EXAMPLES[api]) {
      check(`the example ${name} draws what it draws natively`, async () => {
        const reference = references.get(name) ?? drawNatively(name);
        references.set(name, reference);
        const base64 = await page.evaluate(async (name) => {
          const pixels = await programs.picture(name, document.createElement("canvas"));
          return btoa(Array.from(pixels, (byte) => String.fromCharCode(byte)).join(""));
        }, name);
        const [data, wanted] = [Buffer.from(base64, "base64"), await reference];
        const path = `${folder}/${name}-${api}.png`;
        writeFileSync(path, PNG.sync.write(Object.assign(new PNG(wanted), { data })));
        // Two rasterisers place edges differently, and round differently in filters and functions.
        const share = shareDiffering(data, wanted.data, 8);
        assert.ok(share < 0.005, `${(100 * share).toFixed(2)}% of the pixels of ${path} differ`);
      });
    }
  });
}

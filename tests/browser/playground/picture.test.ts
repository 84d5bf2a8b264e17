// The playground's picture and its controls, by each graphics API.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { describe } from "node:test";
import { PNG } from "pngjs";
import { APIS, setting } from "../chromium.ts";
import { screenshot, shareDiffering } from "../pixels.ts";
import {
  copiedBy,
  eventually,
  expectCode,
  expectPicture,
  expectText,
  paste,
  ROOT,
  scenarios,
  selectAll,
  shader,
} from "./visit.ts";

/** Keeps each device, so that a test can lose it, and counts the programs that reach a driver. */
const SPY = `
  window.programs = 0;
  const wrap = (owner, name, see) => {
    const original = owner?.prototype[name];
    if (original) owner.prototype[name] = function (...all) { see(this); return original.apply(this, all); };
  };
  wrap(window.GPUDevice, "createShaderModule", (device) => { programs++; window.lose = () => device.destroy(); });
  wrap(WebGL2RenderingContext, "linkProgram", (gl) => {
    programs++;
    window.lose = () => gl.getExtension("WEBGL_lose_context").loseContext();
  });`;

const target = setting("CLSL_TARGET");

for (const api of APIS) {
  describe(`on ${api}`, () => {
    const scenario = scenarios(api);

    scenario(
      "a typed shader is drawn, and a mistake is underlined and keeps the picture",
      async (page) => {
        await expectText(page, "#api", new RegExp(api, "i"));
        await selectAll(page);
        await page.keyboard.press("Delete");
        await page.keyboard.type("(define-shader paint :fragment ((uv :vec2))\n(vec4 uv 0.25 1))");
        await expectPicture(page, (u, v) => [u, v, 0.25]);
        await expectCode(page, shader("uv 0.25"));

        await paste(page, `; Größe 😀\n${shader("#|😀|# (saturat uv) 0.75")}`);
        await expectText(page, ".cm-lintRange-error", /^\(saturat uv\)$/);
        await expectText(page, "#problems", /Line 3 .*SATURAT/);
        await expectText(page, "#notice", /last good picture/);
        await expectPicture(page, (u, v) => [u, v, 0.25]);

        await page.locator("#problems .fix").click();
        await expectPicture(page, (u, v) => [u, v, 0.75]);
        await expectText(page, "#problems, #notice", /^\n$/);
      },
    );

    scenario(
      "each control changes its uniform, and keeps its value through an edit",
      async (page) => {
        const text = (scale: number) => `(define-enum side :left :right)
        (define-struct lamp (on :bool) (turn :mat2))
        ${shader(
          `(if (lamp-on (aref lamps 1)) tint
             (vec3 (* ${scale} level) (if (eq side :left) 0 (/ (float count) 10))
                   (+ (float (* (- fine 1) 1e9)) (x (aref (lamp-turn pushed) 1)))))`,
          `(level :float :value 1/4 :metadata (:max 2)) (count :int :value 3) (side side) (tint :vec3)
           (lamps (:array lamp 2)) (pushed lamp :storage :push) (fine :dfloat :value 1.0000000001d0)`,
        )}`;
        await paste(page, text(1));
        await expectPicture(page, () => [0.25, 0, 0.1]);
        const level = page.getByRole("slider", { name: "level" });
        const box = await level.boundingBox();
        assert.ok(box);
        await level.click({ position: { x: box.width * 0.4, y: box.height / 2 } });
        const moved = Number(await page.getByLabel("level value").inputValue());
        assert.ok(Math.abs(moved - 0.8) < 0.06, `${moved}`);
        await page.getByRole("combobox", { name: "side" }).selectOption(":right");
        await page.getByRole("slider", { name: "count" }).press("ArrowRight");
        await page.getByLabel("pushed.turn 2 value").fill("0.5");
        await expectPicture(page, () => [moved, 0.4, 0.6]);

        await paste(page, text(0.5));
        await expectPicture(page, () => [moved / 2, 0.4, 0.6]);
        await page.getByLabel("tint").fill("#3366ff");
        await page.getByLabel("lamps[1].on").check();
        await expectPicture(page, () => [0.2, 0.4, 1]);
      },
    );

    scenario("a shader gets the time, the size, the pointer and a texture", async (page) => {
      const inputs = "(time :float) (size :vec2) (pointer :vec2) (paint :sampler2d)";
      await paste(page, shader("(/ (xy (fragment-coord)) size) (min 1 (* 10 time))", inputs));
      await expectPicture(page, (u, v) => [u, v, 0]);
      await page.getByRole("button", { name: "Play" }).click();
      await expectPicture(page, (u, v) => [u, v, 1]);
      await page.getByRole("button", { name: "Pause" }).click();
      await page.getByRole("button", { name: "Rewind" }).click();
      await expectPicture(page, (u, v) => [u, v, 0]);

      await paste(page, shader("pointer (y (sample paint (vec2 1/16 5/16)))", inputs));
      const box = await page.locator("#frame").boundingBox();
      assert.ok(box);
      await page.mouse.move(box.x + box.width / 4, box.y + (3 * box.height) / 4);
      await expectPicture(page, () => [0.25, 0.75, 5 / 16]);
      await page.locator("#frame").press("ArrowUp");
      await expectPicture(page, () => [0.25, 0.75 - 1 / 32, 5 / 16]);
    });

    scenario(
      "a shared link holds the shader, which runs only after a click",
      async (page) => {
        const text = `;;;; Grüße 😀\n${shader("0.5 uv")}`;
        await paste(page, text);
        const link = await copiedBy(page, "Share");
        await page.evaluate(() => [localStorage.clear(), sessionStorage.clear()]);
        await page.goto("about:blank");
        await page.goto(link);
        await expectCode(page, text);
        await page.reload();
        await page.getByLabel("Shader code").press("Space");
        await page.getByRole("tab", { name: "WGSL" }).click();
        await expectText(page, "#code", /@fragment/);
        assert.equal(await page.evaluate("programs"), 0);
        await page.getByRole("button", { name: "Run shader" }).click();
        await expectPicture(page, (u, v) => [0.5, u, v]);
        await page.reload();
        await expectPicture(page, (u, v) => [0.5, u, v]);
      },
      { prelude: SPY },
    );

    scenario(
      "a lost device is replaced, and a second loss waits for a click",
      async (page) => {
        await paste(page, shader("uv 1"));
        await expectPicture(page, (u, v) => [u, v, 1]);
        await paste(page, shader("uv oops"));
        await expectText(page, "#notice", /last good/);
        const before = await page.evaluate<number>("lose(), programs");
        await eventually(async () => assert.ok((await page.evaluate<number>("programs")) > before));
        await expectPicture(page, (u, v) => [u, v, 1]);

        await page.evaluate("lose()");
        await expectText(page, "#gate:not([hidden])", /stopped twice/);
        await paste(page, shader("uv 0"));
        await page.getByRole("button", { name: "Run shader" }).click();
        await expectPicture(page, (u, v) => [u, v, 0]);
      },
      { prelude: SPY },
    );

    scenario("each shader of the gallery looks as the executor draws it", async (page) => {
      await page.addStyleTag({ content: "#frame { inset: 24px; width: 160px; height: 96px }" });
      mkdirSync(`${target}/tmp`, { recursive: true });
      for (const file of readdirSync(`${ROOT}playground/gallery`)) {
        const [path, output] = [`${ROOT}playground/gallery/${file}`, `${target}/tmp/gallery.png`];
        const text = readFileSync(path, "utf8");
        const settings = [
          "size=160,96",
          ...(text.includes("(pointer ") ? ["pointer=0.5,0.5"] : []),
        ];
        const options = [
          "--size",
          "160x96",
          "-o",
          output,
          ...settings.flatMap((it) => ["--set", it]),
        ];
        execFileSync(`${target}/debug/clsl`, ["render", path, ...options]);
        const wanted = PNG.sync.read(readFileSync(output));
        await paste(page, text);
        await eventually(async () => {
          const share = shareDiffering((await screenshot(page, "#frame")).data, wanted.data, 8);
          assert.ok(share < 0.03, `${(100 * share).toFixed(1)}% of the pixels of ${file} differ`);
        });
      }
    });
  });
}

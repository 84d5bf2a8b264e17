// A visit to the playground, as a user with an empty profile makes it.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { type Api, launch, type Server, serve, watch } from "../chromium.ts";
import { assertNear, type Color, colorAt, screenshot } from "../pixels.ts";

export const ROOT = fileURLToPath(new URL("../../../", import.meta.url));

export type Scenario = (
  name: string,
  run: (page: Page) => Promise<void>,
  options?: Options,
) => void;

interface Options extends BrowserContextOptions {
  /** A script that runs before the page's own. */
  prelude?: string;
}

/** Starts a browser for the tests of a suite, each of which is given a newly opened playground. */
export function scenarios(api: Api): Scenario {
  let browser: Browser;
  let server: Server;
  before(async () => {
    [browser, server] = await Promise.all([launch(api), serve(`${ROOT}playground/dist`)]);
  });
  after(() => Promise.all([browser.close(), server.close()]));
  return (name, run, { prelude = "", ...options } = {}) =>
    test(name, async () => {
      const context = await browser.newContext({
        viewport: { width: 1000, height: 640 },
        // The picture then starts paused, and leaves the processor to the test.
        reducedMotion: "reduce",
        permissions: ["clipboard-read", "clipboard-write"],
        ...options,
      });
      const complaints: string[][] = [];
      context.on("page", (page) => complaints.push(watch(page, server)));
      await context.addInitScript(prelude);
      try {
        const page = await context.newPage();
        await page.goto(server.address);
        await page.locator("#loading").waitFor({ state: "detached" });
        await run(page);
        assert.deepEqual(complaints.flat(), []);
      } finally {
        await context.close();
      }
    });
}

/** Tries `check` until it passes, and fails as it does if that takes too long. */
export async function eventually(check: () => Promise<void>): Promise<void> {
  const deadline = Date.now() + 30_000;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await new Promise((resolve) => setTimeout(resolve, 30));
    }
  }
}

export async function selectAll(page: Page): Promise<void> {
  await page.getByLabel("Shader code").focus();
  await page.keyboard.press("ControlOrMeta+a");
}

/** Replaces the editor's text at once. */
export async function paste(page: Page, text: string): Promise<void> {
  await selectAll(page);
  await page.keyboard.insertText(text);
}

/** The lines of the editor that are in view. */
export async function code(page: Page): Promise<string> {
  return (await page.locator("#editor .cm-line").allTextContents()).join("\n");
}

export function expectCode(page: Page, wanted: string): Promise<void> {
  return eventually(async () => assert.equal(await code(page), wanted));
}

export function expectText(page: Page, selector: string, wanted: RegExp): Promise<void> {
  return eventually(async () =>
    assert.match((await page.locator(selector).allTextContents()).join("\n"), wanted),
  );
}

/** Waits until the picture has `wanted` at several places. Its lower edge may have a notice on it. */
export function expectPicture(page: Page, wanted: (u: number, v: number) => Color): Promise<void> {
  return eventually(async () => {
    const picture = await screenshot(page, "#frame");
    for (const [u, v] of [
      [0.1, 0.2],
      [0.8, 0.3],
      [0.4, 0.6],
    ] as const) {
      assertNear(colorAt(picture, u, v), wanted(u, v), `the picture at ${u}, ${v}`);
    }
  });
}

/** Presses a button, and gives what it copies. */
export async function copiedBy(page: Page, name: string): Promise<string> {
  const read = () => page.evaluate(() => navigator.clipboard.readText());
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await page.getByRole("button", { name, exact: true }).click();
  await eventually(async () => assert.notEqual(await read(), ""));
  return read();
}

export async function choose(page: Page, name: string): Promise<void> {
  await page.locator("#choose").click();
  await page.locator("#gallery .choice", { hasText: name }).last().click();
}

/** A fragment shader of `uv` whose colour is `rgb`. */
export function shader(rgb: string, uniforms = ""): string {
  return `(define-shader paint :fragment ((uv :vec2)${uniforms && ` &uniform ${uniforms}`})\n  (vec4 ${rgb} 1))`;
}

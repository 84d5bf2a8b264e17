// What the playground keeps, and how it is laid out.

import assert from "node:assert/strict";
import { describe } from "node:test";
import { deflateSync } from "node:zlib";
import { colorAt, screenshot } from "../pixels.ts";
import {
  choose,
  code,
  eventually,
  expectCode,
  expectPicture,
  expectText,
  paste,
  scenarios,
  shader,
} from "./visit.ts";

const fragment = (text: string) => `#code=${deflateSync(text).toString("base64url")}`;

describe("the page", () => {
  const scenario = scenarios("webgl2");

  scenario("no edit is lost to a reload, an example, a link or restoring", async (page) => {
    const [address, edit, linked] = [page.url(), `;;;; Mine\n${shader("uv 0")}`, shader("uv 1")];
    await paste(page, edit);
    await page.reload();
    await expectCode(page, edit);

    await choose(page, "Julia set");
    assert.match(await code(page), /^;;;; Julia set/);
    await page.goto(address + fragment(linked));
    await expectCode(page, linked);
    await paste(page, `;;;; Theirs\n${linked}`);
    await page.goto(address + fragment(linked));
    await expectCode(page, linked);
    await choose(page, "Theirs");
    await expectCode(page, `;;;; Theirs\n${linked}`);
    assert.ok(await page.getByRole("button", { name: "Run shader" }).isVisible());

    await choose(page, "Sunset");
    await expectCode(page, edit);
    await page.getByRole("button", { name: "Restore" }).click();
    assert.match(await code(page), /^;;;; Sunset/);
    await choose(page, "Mine");
    await expectCode(page, edit);
  });

  scenario("two tabs on one text share their edits", async (page) => {
    const other = await page.context().newPage();
    await other.goto(page.url());
    await other.locator("#loading").waitFor({ state: "detached" });
    await paste(other, shader("uv 0"));
    await expectCode(page, shader("uv 0"));
  });

  scenario("a damaged link and a huge one are refused", async (page) => {
    const address = page.url();
    await page.goto(address + fragment(shader("uv 0")).slice(0, -6));
    await expectText(page, "#toast", /damaged/);
    await page.goto(address + fragment(" ".repeat(50 << 20)));
    await expectText(page, "#toast", /at most 1 MiB/);
    assert.match(await code(page), /^;;;; Sunset/);
  });

  scenario(
    "with no storage and no clipboard, it says so and still works",
    async (page) => {
      await paste(page, shader("uv 0"));
      await expectText(page, "#toast", /won't save/);
      await choose(page, "Atlas");
      await choose(page, "Sunset");
      await expectPicture(page, (u, v) => [u, v, 0]);
      await page.getByRole("button", { name: "Share" }).click();
      await eventually(async () =>
        assert.match(await page.locator("#copied").inputValue(), /#code=/),
      );
    },
    {
      prelude: `Storage.prototype.setItem = () => { throw new Error("denied"); };
        delete Navigator.prototype.clipboard;`,
    },
  );

  scenario(
    "the Tab key reaches every control, and the gallery works without a pointer",
    async (page) => {
      await page.getByRole("slider").waitFor();
      const reached = new Set<string>();
      for (let press = 0; press < 16; press++) {
        await page.keyboard.press("Tab");
        reached.add(
          await page.evaluate(
            () => document.activeElement?.id || (document.activeElement?.ariaLabel ?? ""),
          ),
        );
      }
      const wanted = [
        "choose",
        "format",
        "copy-block",
        "share",
        "Shader code",
        "frame",
        "play",
        "height",
        "glow-color",
      ];
      assert.deepEqual(
        wanted.filter((it) => !reached.has(it)),
        [],
      );
      await page.locator("#choose").press("Enter");
      await page.keyboard.press("Tab");
      await page.keyboard.press("Enter");
      await expectText(page, "#title", /Lava lamp/);
    },
  );

  scenario(
    "it fits a phone, and follows the system's colours",
    async (page) => {
      await paste(
        page,
        `;;;; ${"A long title ".repeat(9)}\n${shader("uv level", "(level :float)")}`,
      );
      await page.getByLabel("level value").waitFor();
      // As it is when the page is inside the manual.
      await page.locator("#manual").evaluate((link) => link.removeAttribute("hidden"));
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
      await page.evaluate(() => scrollTo(0, 0));
      await expectPicture(page, (u, v) => [u, v, 0.5]);
      const lightness = async () => colorAt(await screenshot(page, "header"), 0.01, 0.01)[1];
      assert.ok((await lightness()) > 0.9);
      await page.emulateMedia({ colorScheme: "dark" });
      assert.ok((await lightness()) < 0.1);
    },
    { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true, colorScheme: "light" },
  );
});

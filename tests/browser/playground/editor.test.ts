// The playground's editor and tabs.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { describe } from "node:test";
import { setting } from "../chromium.ts";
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

/** The text of the first error that the command gives for `text`. */
function refusalOnDesktop(text: string): string {
  const target = setting("CLSL_TARGET");
  mkdirSync(`${target}/tmp`, { recursive: true });
  writeFileSync(`${target}/tmp/runaway.clsl`, text);
  const { stderr } = spawnSync(`${target}/debug/clsl`, ["check", `${target}/tmp/runaway.clsl`]);
  const message = /^error: (?:In \S+: )?(.*)/.exec(String(stderr))?.[1];
  assert.ok(message, `the command accepts ${text}`);
  return message;
}

function chain(length: number): string {
  const link = (k: number) => `(define-function g${k} (n) (1+ (g${k + 1} n)))`;
  const links = Array.from({ length }, (_, k) => link(k)).join("\n");
  return `${links} (define-function g${length} (n) n)`;
}

describe("the editor", () => {
  const scenario = scenarios("webgl2");

  scenario("it indents, matches parentheses and formats", async (page) => {
    await selectAll(page);
    await page.keyboard.press("Delete");
    await page.keyboard.type("(define-function f ((a :float))\n(if (> a 0)\n(+ a\n1)\n0)");
    const text =
      "(define-function f ((a :float))\n  (if (> a 0)\n      (+ a\n         1)\n      0))";
    await expectCode(page, text);
    await expectText(page, ".cm-matchingBracket", /^\(\n\)$/);
    await expectText(page, "#signature", /^\(define-function/);

    await paste(page, text.replace(/^ +/gm, ""));
    await page.keyboard.press("Shift+Alt+F");
    await expectCode(page, `${text}\n`);
    await paste(page, "(a))");
    await page.getByRole("button", { name: "Format" }).click();
    await expectText(page, "#toast", /Can't format/);
  });

  scenario("it completes and describes names, and a docstring stays text", async (page) => {
    const markup = "<img src=x onerror=alert(1)> [a](javascript:b) **c** &amp;";
    const uniform = `(level :float :documentation "${markup}")`;
    await paste(
      page,
      `;;;; ${markup}\n(define-function glimmer () "${markup}" 0.5)\n${shader("uv level", uniform)}`,
    );
    const expectMarkup = async (selector: string) => {
      await eventually(async () =>
        assert.ok((await page.locator(selector).textContent())?.includes(markup), selector),
      );
      assert.equal(await page.locator(selector).locator("img, a, strong").count(), 0);
    };
    await expectMarkup("#controls");
    await expectMarkup("#title");

    await page.keyboard.type("\n(define-function other () (glimm");
    await expectText(
      page,
      ".cm-tooltip:not(.cm-tooltip-autocomplete-disabled) .cm-completionMatchedText",
      /^glimm$/,
    );
    await page.keyboard.press("ArrowDown");
    await expectMarkup(".cm-completionInfo");
    await page.keyboard.press("Tab");
    await expectText(page, "#editor .cm-line:last-child", /\(glimmer\)\)$/);

    await page.keyboard.press("ControlOrMeta+i");
    await expectMarkup(".cm-tooltip-hover");
    await page.keyboard.press("Home");
    await page.locator("#editor .token-function", { hasText: "vec4" }).hover();
    await expectText(page, ".cm-tooltip-hover", /\(vec4 .*=> :vec4/);
  });

  scenario(
    "each tab shows its code, and the block for a game is the one that the tests compile",
    async (page) => {
      await paste(
        page,
        `(define-macro half (x) \`(/ ,x 2))\n${shader("uv (half level)", "(level :float)")}`,
      );
      const tabs = {
        WGSL: /@fragment\s+fn fragment/,
        GLSL: /#version 300 es/,
        "SPIR-V": /OpFDiv/,
        IR: /:divide/,
        Expansion: /\(\/ level 2\)/i,
        Rust: /pub struct Material \{[^}]*pub level: (::core::primitive::)?f32/,
      };
      await page.getByRole("tab", { name: "Controls" }).focus();
      for (const [name, wanted] of Object.entries(tabs)) {
        await page.getByRole("tab", { selected: true }).press("ArrowRight");
        await expectText(page, "[aria-selected=true]", new RegExp(`^${name}$`));
        await expectText(page, "#code", /\w/);
        assert.match(await copiedBy(page, "Copy"), wanted);
      }
      await paste(
        page,
        `; Neither "# nor ' ends the string.\n${shader("uv level", "(level :float)")}`,
      );
      assert.equal(
        await copiedBy(page, "Copy for Rust"),
        readFileSync(`${ROOT}tests/browser/src/copied.rs`, "utf8"),
      );
    },
  );

  scenario("what can't be drawn says why", async (page) => {
    const reasons: [string, RegExp][] = [
      ["", /no fragment shader/],
      ["(define-shader s :fragment ((n :int)) (vec4 (float n)))", /only floats/],
      ["(define-shader s :fragment () 1)", /one :vec4/],
      [shader("uv (aref data 0)", "(data (:array :float) :storage :read)"), /which data is not/],
      [shader("uv (float (sqrt (float (x uv) 1d0)) 1.0)"), /can't express/],
    ];
    for (const [text, reason] of reasons) {
      await paste(page, `${text} `);
      await expectText(page, "#notice", reason);
    }
    await paste(page, `${shader("uv 0")} ${shader("uv 1").replace("paint", "full-screen")}`);
    await expectPicture(page, (u, v) => [u, v, 1]);
    await page.getByLabel("Fragment shader").selectOption("paint");
    await expectPicture(page, (u, v) => [u, v, 0]);
  });

  scenario("runaway input is refused as on the desktop, and deep input is not", async (page) => {
    const call = (definitions: string, form: string) => `${definitions}\n${shader(`uv ${form}`)}`;
    const runaways = [
      call("(defun f (n) (1+ (f n))) (define-macro m () (f 0))", "(m)"),
      call(
        "(defun g (n) `(,@(loop for k in (mapcar #'g (list n)) collect k))) (define-macro n () (g 0))",
        "(n)",
      ),
      call("(define-macro m () (loop))", "(m)"),
      call("(define-macro m () '(+ 1 (m)))", "(m)"),
      call(chain(300), "(g0 (x uv))"),
      "(".repeat(5000),
    ];
    for (const text of runaways) {
      await paste(page, text);
      const wanted = refusalOnDesktop(text);
      await eventually(async () => {
        const shown = await page.locator("#problems").textContent();
        assert.ok(shown?.includes(wanted), `${shown} lacks ${wanted}`);
      });
    }
    const counter =
      "(define-macro depth () (labels ((f (k) (if (zerop k) 0 (1+ (f (1- k)))))) (f 900)))";
    await paste(page, call(counter, "(/ (depth) 1000.0)"));
    await expectPicture(page, (u, v) => [u, v, 0.9]);
    await paste(page, call(chain(240), "(/ (g0 0.0) 1000)"));
    await expectPicture(page, (u, v) => [u, v, 0.24]);
  });

  scenario("where a browser has only one stack, running out of it is explained", async (page) => {
    const worker = readFileSync(`${ROOT}playground/dist/worker.js`, "utf8");
    const body = `delete WebAssembly.promising; ${worker}`;
    await page
      .context()
      .route("**/worker.js", (route) => route.fulfill({ contentType: "text/javascript", body }));
    await page.reload();
    await paste(page, `(defun f (n) (1+ (f n))) (define-macro m () (f 0)) ${shader("uv (m)")}`);
    await expectText(page, "#problems", /deeper than the browser's stack/);
    await paste(page, shader("uv 0.5"));
    await expectPicture(page, (u, v) => [u, v, 0.5]);
  });

  scenario(
    "an edit does not wait for a slow compilation",
    async (page) => {
      await paste(page, `${shader("uv 0")} ; never-answered`);
      await eventually(async () => assert.notEqual(await page.evaluate("withheld"), 0));
      await paste(page, shader("uv 0.5"));
      await expectPicture(page, (u, v) => [u, v, 0.5]);
      assert.equal(await page.evaluate("stopped"), 1);
    },
    {
      // No shader is slow on every machine, so the request is kept from the worker.
      prelude: `window.stopped = window.withheld = 0;
        const { terminate, postMessage } = Worker.prototype;
        Worker.prototype.terminate = function () { stopped++; terminate.call(this); };
        Worker.prototype.postMessage = function (...all) {
          if (JSON.stringify(all[0]).includes("never-answered")) withheld++;
          else postMessage.apply(this, all);
        };`,
    },
  );
});

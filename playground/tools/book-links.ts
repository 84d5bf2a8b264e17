// An mdBook preprocessor. It links each example that the playground can draw to the playground.

import { readFileSync } from "node:fs";
import { Instance } from "../src/compiler/instance.ts";
import { fragmentOf } from "../src/links.ts";

interface Item {
  Chapter?: { path: string | null; content: string; sub_items: Item[] };
}

const PAGE = "playground/index.html";

async function linked(compiler: Instance, markdown: string): Promise<string> {
  const parts = markdown.split(/(^```lisp\n[\s\S]*?^```\n)/m);
  for (let index = 1; index < parts.length; index += 2) {
    const text = parts[index]?.slice("```lisp\n".length, -"```\n".length) ?? "";
    if (!text.includes(":fragment")) continue;
    const answer = await compiler.answer({ method: "program", text, api: "webgpu", shader: "" });
    if (!("program" in answer)) continue;
    const address = PAGE + (await fragmentOf(text));
    parts[index] += `\n<p class="try-it"><a href="${address}">Open in the playground</a></p>\n`;
  }
  return parts.join("");
}

async function visit(compiler: Instance, items: Item[]): Promise<void> {
  for (const chapter of items.flatMap((item) => item.Chapter ?? [])) {
    chapter.content = await linked(compiler, chapter.content);
    // Read as plain files, the pages have no playground beside them to link to.
    chapter.content = chapter.content.replace(/<!-- playground: (.*?) -->/g, `[$1](${PAGE})`);
    await visit(compiler, chapter.sub_items);
  }
}

// mdBook first asks whether its renderer is supported, and any is.
if (process.argv[2] !== "supports") {
  const wasm = readFileSync(new URL("../dist/compiler.wasm", import.meta.url));
  const [, book] = JSON.parse(readFileSync(0, "utf8"));
  await visit(new Instance(await WebAssembly.compile(wasm)), book.items ?? book.sections);
  process.stdout.write(JSON.stringify(book));
}

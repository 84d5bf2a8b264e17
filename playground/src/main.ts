// Loads the compiler, and starts the page.

import { byId, messageOf } from "./dom.ts";
import { Page } from "./page.ts";

async function start(): Promise<void> {
  const response = await fetch("compiler.wasm");
  if (!response.ok) throw new Error(`the server answered ${response.status}.`);
  await new Page(await WebAssembly.compile(await response.arrayBuffer())).start();
  byId("loading").remove();
}

start().catch((error) => {
  const isFile = location.protocol === "file:";
  const reason = isFile
    ? "a browser needs it from a server. Run playground/serve."
    : messageOf(error);
  byId("loading").textContent = `The compiler could not be loaded: ${reason}`;
});
